"""Documents that were labelled before a label was added. Nobody looked for it in them."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

from annotation.adjudication.decisions import touches
from annotation.documents import LabelledDocument
from annotation.preannotation.matching import TermMatcher, longest
from guidelines.dictionaries import Term
from training.splitting import TRAIN, Split
from workbench.store.guidelines import all_versions, stamps_labelled_under
from workbench.workspace import Workspace


def unchecked_labels(workspace: Workspace) -> dict[int, set[str]]:
    """For each document, the labels that no version it was labelled under had."""
    ontology = workspace.guidelines.ontology
    lacking = {
        version.stamp: set(ontology.names).difference(map(ontology.resolve, version.content.ontology.names))
        for version in all_versions(workspace.db)
    }
    return {
        key: set(ontology.names).intersection(*(lacking.get(stamp, ()) for stamp in stamps))
        for key, stamps in stamps_labelled_under(workspace.db).items()
    }


def as_far_as_checked(split: Split, unchecked: Mapping[int, set[str]]) -> Split:
    """A wording that has a newer label elsewhere is left undecided, rather than taught as outside."""
    # What validation and test documents call by the new label must not shape what a model is taught.
    return replace(split, documents=masked(split.documents, unchecked) | masked(split.on(TRAIN), unchecked))


def masked(documents: Mapping[int, LabelledDocument], unchecked: Mapping[int, set[str]]) -> dict[int, LabelledDocument]:
    marked, newer = dict(documents), set().union(*unchecked.values())
    wordings = defaultdict(set)
    for document in documents.values():
        for span in document.spans:
            if span.label in newer and any(map(str.isalnum, wording := document.text[span.start : span.end])):
                wordings[span.label].add(wording)
    for label, found in wordings.items():
        matcher = TermMatcher(Term(wording, label) for wording in sorted(found))
        for key in (key for key in documents if label in unchecked.get(key, ())):
            document = marked[key]
            taken = [*document.disputed, *((span.start, span.end) for span in document.spans)]
            hits = ((hit.start, hit.end) for hit in longest(matcher.find(document.text)))
            free = [stretch for stretch in hits if not touches(taken, stretch)]
            marked[key] = replace(document, disputed=tuple(sorted([*document.disputed, *free])))
    return marked
