"""Sending labelled abstracts back to annotators, as after a change of the guidelines."""

from collections import Counter
from collections.abc import Collection, Mapping

from annotation.dealing import next_in_turn
from guidelines.errors import UserError
from workbench.guidelines.versions import record_current
from workbench.store.annotators import active_annotators
from workbench.store.database import transaction
from workbench.store.labels import annotated_documents
from workbench.store.rounds import NewAssignment, assign, create_round, out_for_relabelling
from workbench.workspace import Workspace


def plan_relabelling(workspace: Workspace, documents: Collection[int]) -> int | None:
    """Open a round for these documents, which the next exchange with Label Studio sends. None if none needs it."""
    db = workspace.db
    shares = {annotator.name: 1.0 for annotator in active_annotators(db)}
    if not shares:
        raise UserError("Relabelling needs an annotator. Add one with `workbench annotators add NAME`.")
    with transaction(db):
        assignments = sent_back(workspace, set(documents) - out_for_relabelling(db), shares)
        if not assignments:
            return None
        number = create_round(db, "relabel", "earlier labels", record_current(workspace))
        assign(db, number, assignments)
    return number


def sent_back(workspace: Workspace, documents: Collection[int], shares: Mapping[str, float]) -> list[NewAssignment]:
    """Each goes back to everybody who labelled it, pre-filled with their own labels.

    Where it has final labels, or its annotators have left, it goes to one person, with its settled labels.
    """
    dealt: Counter[str] = Counter()
    assignments = []
    for found in annotated_documents(workspace.db, workspace.guidelines.ontology, documents):
        own = {name: version.spans for version in found.annotations if (name := version.annotator or "") in shares}
        if found.final or not own:
            own = {next_in_turn(dict.fromkeys(own, 1.0) or shares, dealt): found.settled.spans}
        dealt.update(own.keys())
        assignments += [NewAssignment(found.key, name, "prefilled", spans) for name, spans in own.items()]
    return assignments
