"""Giving records their groups' names. A row keeps the cells that extraction gave it, so that this can be undone."""

import json
from collections import defaultdict
from collections.abc import Collection, Mapping
from functools import cache, cached_property
from typing import Any

import numpy as np

from annotation.abbreviations import find_abbreviations, is_short_form
from extraction.materials.resolver import MATERIAL_ROLES, POLYMER_ROLES
from extraction.units import Conversion
from extraction.usual_units import usual_conversions
from guidelines.ontology import Role
from guidelines.polymers import PolymerTable, load_polymers
from guidelines.properties import Property, load_properties
from workbench.records.usual_units import NUMBER_FIELDS, POINTS, converted_rows
from workbench.store.entities import read_array
from workbench.store.records import REPORTED_UNIT
from workbench.synonyms.names import Node, extracted_names, namer_of
from workbench.workspace import Workspace

Row = dict[str, Any]
CELLS = ("material_normalized", "polymer_class", "components", "property")
_AMONG = "in (select value from json_each(?))"


def rename_records(
    workspace: Workspace, names: Mapping[Node, str], naming: Collection[Node], documents: Collection[int] = ()
) -> set[str]:
    """Rows of any run get these groups' `names` and no others, in `documents` and in those `naming` such nodes.

    Returns the properties that gained or lost a record, whose units are yet to be converted.
    """
    if not naming and not documents:
        return set()
    db, renamer = workspace.db, _Renamer(workspace, names)
    mentions = _mentions(workspace, names, naming, documents)
    columns = ", ".join(
        ("key", "document", "material", *NUMBER_FIELDS, "as_reported", "ungrouped", "review", "correction", *CELLS)
    )
    properties = set()
    for row in list(db.query(f"select {columns} from extracted where document {_AMONG}", [json.dumps([*mentions])])):
        extracted = row | json.loads(row["ungrouped"] or "{}")
        edited = _edited_cells(workspace, row)
        wanted = renamer.renamed(extracted, mentions[row["document"]])
        cells = {name: (row if name in edited else wanted)[name] for name in CELLS}
        replaced = {name: extracted[name] for name in CELLS if name not in edited and cells[name] != extracted[name]}
        cells["ungrouped"] = json.dumps(replaced, ensure_ascii=False) if replaced else None
        if any(row[name] != cell for name, cell in cells.items()):
            _update(workspace, row["key"], cells)
        if row["property"] != cells["property"]:
            properties |= {row["property"], cells["property"]}
    return properties


def _mentions(
    workspace: Workspace, grouped: Collection[Node], naming: Collection[Node], documents: Collection[int]
) -> dict[int, dict[str, list[Node]]]:
    """For each chosen abstract, the grouped nodes that its spellings stand for there."""
    extracted = extracted_names(workspace, {*grouped, *naming})
    spellings = {one.key: (one.text, node) for node, found in extracted.items() for one in found.spellings}
    where, what = read_array(workspace.db, "documents"), read_array(workspace.db, "spellings")
    relevant = np.isin(what, list(spellings))
    where, what = where[relevant], what[relevant]
    chosen = where[np.isin(what, [key for key, (_, node) in spellings.items() if node in naming])].tolist()
    found: dict[int, dict[str, list[Node]]] = {document: {} for document in (*documents, *chosen)}
    relevant = np.isin(where, list(found))
    for document, key in zip(where[relevant].tolist(), what[relevant].tolist(), strict=True):
        text, node = spellings[key]
        if node in grouped:
            found[document].setdefault(text, []).append(node)
    return found


class _Renamer:
    def __init__(self, workspace: Workspace, names: Mapping[Node, str]) -> None:
        self._workspace, self._names, self._namer = workspace, names, namer_of(workspace)
        self._roles = workspace.guidelines.ontology.roles
        self._conversion, self._means_another = cache(self._to_listed_unit), cache(self._is_defined_otherwise)
        self._identities: dict[str, set[str]] = defaultdict(set)
        for node, name in names.items():
            self._identities[name] |= {node.identity, self._namer.identity(node.label, name)}

    def renamed(self, row: Row, mentions: Mapping[str, list[Node]]) -> Row:
        """What has a standard name already keeps it."""

        def named(written: str | None, roles: Collection[Role]) -> Node | None:
            text = " ".join((written or "").split())
            node = next((node for node in mentions.get(text, ()) if self._roles[node.label] in roles), None)
            return node if node and not self._means_another(row["document"], text, node) else None

        row = dict(row)
        if row["material_normalized"] is None and (node := named(row["material"], MATERIAL_ROLES)):
            row["material_normalized"] = self._names[node]
            if self._roles[node.label] in POLYMER_ROLES and (known := self._polymers.polymers.get(self._names[node])):
                row["polymer_class"] = known.polymer_class
        components = json.loads(row["components"])
        for part in components:
            if part.get("normalized") is None and (node := named(part["material"], MATERIAL_ROLES)):
                part["normalized"] = self._names[node]
                row["components"] = json.dumps(components, ensure_ascii=False)
        node = None if row["property"] in self._listed else named(row["property"], [Role.PROPERTY])
        if node and self._may_measure(self._names[node], row | json.loads(row["as_reported"] or "{}")):
            row["property"] = self._names[node]
        return row

    def _is_defined_otherwise(self, document: int, written: str, node: Node) -> bool:
        """Whether the abstract defines this abbreviation in words that hold no name of the group."""
        if not is_short_form(written) or self._namer.identity(node.label, written) != node.identity:
            return False
        (text,) = self._workspace.db.execute("select text from documents where key = ?", (document,)).fetchone()
        members = self._identities[self._names[node]] - {node.identity}
        defined = (self._namer.identity(node.label, one.long) for one in find_abbreviations(text, written.__eq__))
        return any(all(member not in long for member in members) for long in defined)

    def _may_measure(self, name: str, reported: Row) -> bool:
        """A value in pascals is no melting temperature, whatever it was called, and nor is one of 9,000 K."""
        listed, unit = self._listed.get(name), reported["unit"]
        if listed is None or unit is None:
            return True
        step = Conversion(unit) if unit == listed.unit else self._conversion(name, unit)
        points = (reported[point] for point in POINTS if reported[point] is not None)
        return step is not None and all(listed.low <= step.value(point) <= listed.high for point in points)

    def _to_listed_unit(self, name: str, unit: str) -> Conversion | None:
        return usual_conversions(self._workspace.guidelines, {(name, unit): 1}).get((name, unit))

    @cached_property
    def _polymers(self) -> PolymerTable:
        return load_polymers(self._workspace.guidelines)

    @cached_property
    def _listed(self) -> dict[str, Property]:
        return {entry.name: entry for entry in load_properties(self._workspace.guidelines)}


def _edited_cells(workspace: Workspace, row: Row) -> set[str]:
    """Those that a curator has set, in this decision or an earlier one about the same value."""
    if row["review"] != "edited":
        return set()
    decisions = workspace.db.execute(
        """select seen, kept from corrections where subject = (select subject from corrections where key = ?)
        and action = 'edited' and key not in (select correction from undone_corrections)""",
        (row["correction"],),
    )
    versions = [(json.loads(seen), json.loads(kept)) for seen, kept in decisions]
    edited = {name for seen, kept in versions for name in ("material", *CELLS) if seen[name] != kept[name]}
    return edited | {"material_normalized", "polymer_class"} if edited & {"material", "material_normalized"} else edited


def convert_units(workspace: Workspace, properties: Collection[str]) -> None:
    """As the end of a run does, but in place and for these properties only."""
    if not properties:
        return
    groups = workspace.db.execute(
        f"""select property, {REPORTED_UNIT}, unit,
        count(*) filter (where removed_in is null and review is not 'overruled') from extracted
        where property {_AMONG} and unit is not null group by 1, 2, 3""",
        (json.dumps([*properties]),),
    ).fetchall()
    query = f"select * from extracted where property = ? and {REPORTED_UNIT} = ? and unit = ?"
    for row in converted_rows(workspace.guidelines, groups, lambda *group: list(workspace.db.query(query, group))):
        _update(workspace, row["key"], {name: row[name] for name in (*NUMBER_FIELDS, "as_reported")})


def _update(workspace: Workspace, key: int, cells: Row) -> None:
    assignments = ", ".join(f"{name} = ?" for name in cells)
    workspace.db.execute(f"update extracted set {assignments} where key = ?", (*cells.values(), key))
