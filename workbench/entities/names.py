"""Which entities a typed name stands for. A group of synonyms counts as one entity."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from annotation.formulae import is_formula
from guidelines.spelling import spelling_key
from workbench.store import entities as store
from workbench.store.synonyms import accepted_groups
from workbench.workspace import Workspace

ANY_NAME = "*"
SPELLINGS_READ = 200


@dataclass(frozen=True)
class Named:
    label: str
    name: str

    @property
    def term(self) -> str:
        """What to type for it."""
        return f"{self.label}:{self.name}"


class Names:
    """Labels are the ontology's present ones, even if they were renamed or merged after the last run."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._db = workspace, workspace.db
        self._ontology = ontology = workspace.guidelines.ontology
        self.labels = ontology.entity_labels
        self._stored: dict[str | None, list[str]] = defaultdict(list)
        for label in store.stored_labels(self._db):
            self._stored[ontology.resolve(label)].append(label)
        groups = [(ontology.resolve(group.label), group) for group in accepted_groups(self._db)]
        members = [
            [(stored, one.identity) for stored in self._stored[label] for one in group.members]
            for label, group in groups
        ]
        keys = store.keys_of(self._db, [member for theirs in members for member in theirs])
        self.groups: dict[int, list[int]] = {}
        """The members of each group, under the key of the one that stands for it."""
        self._group_names: dict[int, str] = {}
        self._leaders: dict[int, int] = {}
        self._by_group_spelling: dict[str, list[int]] = defaultdict(list)
        for (_, group), theirs in zip(groups, members, strict=True):
            if present := [keys[member] for member in theirs if member in keys]:
                self.groups[present[0]], self._group_names[present[0]] = present, group.name
                self._leaders |= dict.fromkeys(present, present[0])
                for name in {group.name, *(one.name for one in group.members)}:
                    self._by_group_spelling[name].append(present[0])

    def keys_with_label(self, label: str) -> store.Numbers:
        parts = [store.keys_with_label(self._db, stored) for stored in self._stored[label]]
        return np.concatenate([np.empty(0, store.STORED), *parts])

    def named(self, keys: Iterable[int]) -> dict[int, Named]:
        """In the order given, but without those whose label no longer marks entities."""
        keys = list(keys)
        rows = store.names_of(self._db, keys)
        return {
            key: Named(label, self._group_names.get(self._leaders.get(key, 0), rows[key].name))
            for key in keys
            if (label := self._ontology.resolve(rows[key].label)) and label in self.labels
        }

    def find(self, term: str) -> tuple[list[Named], store.Numbers]:
        """For `NAME`, `LABEL:NAME` or `LABEL:*`: what it was taken for, and the keys of all that it covers."""
        label, name = self._split(term)
        if label and name == ANY_NAME:
            return [Named(label, name)], self.keys_with_label(label)
        found = self._as_written(label, name) or self._by_identity(label, name)
        keys = [member for key in found for member in self.groups.get(self._leaders.get(key, 0), [key])]
        return list(dict.fromkeys(found.values())), np.array(keys, store.STORED)

    def suggest(self, term: str, most: int) -> list[Named]:
        """The commonest names that start like this."""
        label, name = self._split(term)
        keys = store.keys_spelled(self._db, name, SPELLINGS_READ, as_prefix=True) if name else []
        return list(dict.fromkeys(self._with_label(label, keys).values()))[:most]

    def _split(self, term: str) -> tuple[str | None, str]:
        """The colon of ZnO:Al is part of the name."""
        before, colon, name = term.partition(":")
        label = self._ontology.resolve(before)
        return (label, name.strip()) if colon and label else (None, term.strip())

    def _with_label(self, label: str | None, keys: Iterable[int]) -> dict[int, Named]:
        return {key: named for key, named in self.named(keys).items() if label in (None, named.label)}

    def _as_written(self, label: str | None, name: str) -> dict[int, Named]:
        """Those with this name, and under each label the one that abstracts most often mean by it."""
        rows, wanted = store.spelled_like(self._db, name, SPELLINGS_READ), spelling_key(name)
        same_case = [key for key, spelling in rows if spelling_key(spelling) == wanted]
        # Whoever types "gan" means GaN, but CO is not Co.
        keys = same_case or ([] if is_formula(name) else [key for key, _ in rows])
        candidates = self._with_label(label, [*self._by_group_spelling.get(name, ()), *keys])
        exact = {key: named for key, named in candidates.items() if spelling_key(named.name) == wanted}
        if label and exact:
            return exact
        likeliest = {named.label: key for key, named in reversed(candidates.items())}
        return {key: named for key, named in candidates.items() if key in exact or key in likeliest.values()}

    def _by_identity(self, label: str | None, name: str) -> dict[int, Named]:
        """For a spelling that no abstract has, such as another order of a formula's elements."""
        from workbench.synonyms.names import namer_of  # It takes longer to load than most searches take.

        identity = namer_of(self._workspace).identity
        labels = [one for one in self.labels if label in (None, one)]
        identities = [(stored, identity(one, name)) for one in labels for stored in self._stored[one]]
        return self.named(store.keys_of(self._db, identities).values())
