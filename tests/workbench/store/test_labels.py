import pytest

from annotation.documents import Annotation, Span
from workbench.adjudication.queue import open_cases
from workbench.store.documents import add_labelled_text
from workbench.store.labels import Origin, append_annotation, settled_documents, withdraw_annotation
from workbench.store.rounds import create_round

OLD, NEW = (Span(2, 11, "POLYMER"),), (Span(2, 11, "POLYMER_CLASS"),)
FIRST, AGAIN = Origin("first task", "1", round=1), Origin("second task", "2", round=2)


@pytest.mark.parametrize("replaced_by", ["annotator-b", None])
def test_withdrawing_a_relabelling_does_not_make_the_old_version_new(workspace, replaced_by):
    db = workspace.db
    key = add_labelled_text(db, "A polyimide was cast.", source="test")
    create_round(db, "label", "", "1")
    create_round(db, "relabel", "", "2")
    append_annotation(db, key, Annotation("annotator-a", OLD), FIRST)
    append_annotation(db, key, Annotation(replaced_by, NEW), AGAIN if replaced_by else Origin("a curator", "2"))
    for _ in range(2):
        append_annotation(db, key, Annotation("annotator-a", NEW), AGAIN)
        withdraw_annotation(db, key, "annotator-a", AGAIN)
        assert settled_documents(db, workspace.guidelines.ontology)[key].spans == NEW
        assert open_cases(workspace) == []
