"""Where marking stands, and which filter is in use."""

from dataclasses import dataclass

from workbench.records.filters import CLASSIFIER, filter_in_use, open_filter
from workbench.settings import change_setting
from workbench.store import relevance as store
from workbench.workspace import Workspace

FEWEST_MARKS = 5
"""Of each kind: one for each fold of the cross-validation."""
FEW_MARKS = 50
LOW_RECALL = 90


@dataclass(frozen=True)
class Status:
    relevant: int
    irrelevant: int
    tied: int
    filter: str
    classifier: store.Learned | None
    new_marks: int
    """Made since the classifier learned."""

    @property
    def can_learn(self) -> bool:
        return min(self.relevant, self.irrelevant) >= FEWEST_MARKS

    @property
    def cautions(self) -> list[str]:
        """Reasons not to rely on the classifier yet."""
        if not (learned := self.classifier):
            return []
        cautions = []
        if min(learned.relevant, learned.irrelevant) < FEW_MARKS:
            cautions.append(f"With under {FEW_MARKS} marks of one kind, its figures are rough.")
        if learned.recall < LOW_RECALL:
            cautions.append(f"As a filter it would lose about {100 - learned.recall:.0f}% of the relevant abstracts.")
        return cautions

    @property
    def summary(self) -> str:
        tied = f", {self.tied:,} tied between annotators" if self.tied else ""
        lines = [f"Marked: {self.relevant:,} relevant, {self.irrelevant:,} not{tied}."]
        if learned := self.classifier:
            lines.append(
                f"The classifier learned from {learned.relevant + learned.irrelevant:,} of them. By cross-validation: "
                f"precision {learned.precision:.1f}, recall {learned.recall:.1f}, F1 {learned.f1:.1f}."
            )
            if learned.kept is not None:
                lines.append(f"It keeps about {learned.kept:.0f}% of the unmarked abstracts.")
            if self.new_marks:
                lines.append(f"Marks that it has not learned yet: {self.new_marks:,}.")
        else:
            lines.append("There is no classifier yet.")
        lines += [*self.cautions, f"Selection and extraction use the filter {self.filter}."]
        if self.classifier and self.filter != CLASSIFIER:
            lines.append(f"To change that, run `workbench relevance use {CLASSIFIER}`, or see the Relevance page.")
        return "\n".join(lines)


def relevance_status(workspace: Workspace) -> Status:
    db = workspace.db
    counts, learned = store.verdict_counts(db), store.what_was_learned(db)
    new_marks = store.last_mark(db) - (learned.last_mark if learned else 0)
    return Status(counts[True], counts[False], counts[None], filter_in_use(workspace), learned, new_marks)


def use_filter(workspace: Workspace, name: str) -> str:
    open_filter(workspace, name)  # so that one which cannot be opened never stops a round
    change_setting(workspace.root, "extraction", "filter", name)
    return f"Selection and extraction now use the filter {name}. Extract again to bring the records into line."
