"""Writing changed labels into the team's own ontology file."""

from typing import Any

import tomlkit
from tomlkit.items import AoT, Comment

from guidelines.ontology import Label, Ontology
from guidelines.tables import column_key


def rewritten(source: str, old: Ontology, new: Ontology) -> str:
    """`source`, which describes `old`, changed only where `new` differs. Comments and letter case stay."""
    document = tomlkit.parse(source)
    tables: Any = document[_own_key(document, "labels")]
    places = {label.name.casefold(): position for position, label in enumerate(old.labels)}
    unused = set(places.values())
    for label in new.labels:
        spellings = [spelling.casefold() for spelling in (label.name, *label.aliases)]
        position = next((places[spelling] for spelling in spellings if spelling in places), None)
        if position is None:
            table = tomlkit.table() if isinstance(tables, AoT) else tomlkit.inline_table()
            table.update(label.model_dump(mode="json", exclude_defaults=True))
            if isinstance(tables, AoT):
                table.trivia.indent = "\n"
            tables.append(table)
        else:
            unused.remove(position)
            _update(tables[position], old.labels[position], label)
    for position in sorted(unused, reverse=True):
        # The comment above a table belongs, for the parser, to the table before it.
        for _, item in tables[position].value.body:
            if isinstance(item, Comment):
                tables[position - 1 if position else 1].add(item)
        del tables[position]
    return tomlkit.dumps(document)


def _update(table: Any, old: Label, new: Label) -> None:
    for field, value in new.model_dump(mode="json").items():
        if getattr(old, field) == getattr(new, field):
            continue
        if value is None:
            del table[_own_key(table, field)]
        else:
            table[_own_key(table, field)] = value


def _own_key(table: Any, field: str) -> str:
    return next((key for key in table if column_key(key) == field), field)
