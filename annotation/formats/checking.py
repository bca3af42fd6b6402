"""Checking what files say. Faults are gathered, so that one message names them all."""

import shlex
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import islice

from annotation.documents import Span
from annotation.marks import BadOffsets, Mark
from guidelines.errors import UserError
from guidelines.ontology import Ontology

FAULTS_SHOWN = 15

Renames = Mapping[str, str | None]
"""A file's label names, each with the label that it becomes, or None if its spans are left out."""


class BadEntry(ValueError):
    """An entry that cannot be read. The message is a clause, to follow the entry's place."""


class Checker:
    """Without an ontology, every label is taken as it is written."""

    def __init__(self, ontology: Ontology | None, renames: Renames) -> None:
        self._ontology = ontology
        self._renames = {old.strip().casefold(): self._target(old, new) for old, new in renames.items()}
        self._faults: dict[str, list[str]] = {}
        self._unknown: dict[str, str] = {}
        self.label_counts: Counter[str] = Counter()
        self.left_out: Counter[str] = Counter()
        """Entries and spans that were not used, by reason."""
        self.notes: list[str] = []
        self.classified: list[str] = []
        """The places of texts that were given a class and no span."""

    def _target(self, old: str, new: str | None) -> str | None:
        if new is None or self._ontology is None:
            return new
        if label := self._ontology.resolve(new):
            return label
        raise UserError(f"{old} cannot become {new}: the ontology's labels are {', '.join(self._ontology.names)}.")

    def fault(self, place: str, clause: object) -> None:
        self._faults.setdefault(str(clause), []).append(place)

    def spans(self, place: str, text: str, marks: Iterable[Mark]) -> tuple[Span, ...]:
        spans = set()
        for mark in marks:
            label = self._label(place, mark.label.strip())
            try:
                if label and (stretch := mark.stretch(text)):
                    spans.add(Span(*stretch, label))
            except BadOffsets as fault:
                self.fault(place, fault)
        return tuple(sorted(spans))

    def _label(self, place: str, written: str) -> str | None:
        self.label_counts[written] += 1
        if written.casefold() in self._renames:
            return self._renames[written.casefold()]
        label = self._ontology.resolve(written) if self._ontology else written
        if label is None:
            self._unknown.setdefault(written, place)
        # An unknown label's offsets are checked too, so that mending one fault uncovers no other.
        return label or written

    def finish(self) -> None:
        """Raise if anything was wrong, and otherwise say what the renames did."""
        if self.classified and not self.label_counts:
            # Read as texts without entities, they would teach a tagger to find none.
            self.fault(self.classified[0], "whole texts are classified and no span is marked. Export an entity project")
        lines = [
            f"{places[0]}: {clause}" + (f" ({len(places):,} in all)" if len(places) > 1 else "")
            for clause, places in islice(self._faults.items(), FAULTS_SHOWN)
        ]
        if len(self._faults) > FAULTS_SHOWN:
            lines.append(f"… and {len(self._faults) - FAULTS_SHOWN:,} more faults.")
        if any(clause.startswith("offsets") for clause in self._faults):
            lines.append("Offsets count characters, not bytes, from 0, and the end is exclusive.")
        if self._unknown and self._ontology:
            lines += self._unknown_labels(self._ontology)
        if lines:
            raise UserError("\n".join(["No labels were read. Mend these faults and try again:", *lines]))
        if absent := sorted(self._renames.keys() - {name.casefold() for name in self.label_counts}):
            present = ", ".join(sorted(self.label_counts)) or "none"
            self.notes.append(f"No span has the label {', '.join(absent)}. The files' labels: {present}.")
        dropped = sum(
            count for name, count in self.label_counts.items() if not self._renames.get(name.casefold(), name)
        )
        self.left_out["spans with dropped labels"] += dropped

    def _unknown_labels(self, ontology: Ontology) -> list[str]:
        first = next(iter(self._unknown))
        return [
            *(
                f"{place}: unknown label {name} ({self.label_counts[name]:,} in all)"
                for name, place in self._unknown.items()
            ),
            f"The ontology's labels are {', '.join(ontology.names)}. Add the others to guidelines/ontology.toml, as "
            f"labels or as aliases. `labels import` can also rename them (--map {shlex.quote(f'{first}=LABEL')}) or "
            f"leave their spans out (--drop {shlex.quote(','.join(self._unknown))}).",
        ]
