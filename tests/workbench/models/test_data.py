from annotation.documents import Annotation
from workbench.models.data import labelled_data
from workbench.store.documents import add_labelled_text
from workbench.store.labels import Origin, save_annotation, withdraw_annotation
from workbench.store.splits import set_split


def test_a_test_document_guards_its_twin_even_after_its_labels_are_withdrawn(workspace):
    db, origin = workspace.db, Origin("a file", "")
    texts = ("The PS film (cast twice) was tough.", "The PS film ( cast twice ) was tough .", "PVC burns badly.")
    held_out, twin, other = (add_labelled_text(db, text, source="a file") for text in texts)
    for key in (held_out, twin, other):
        save_annotation(db, key, Annotation("annotator-a", ()), origin)
    set_split(db, held_out, "test")
    withdraw_annotation(db, held_out, "annotator-a", origin)
    split = labelled_data(workspace).split
    assert (list(split.sides), split.leaks) == ([other], {twin: held_out})
