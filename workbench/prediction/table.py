"""From the records to a table of polymers with their structures, and the polymers that lack one."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pandas as pd

from guidelines.errors import UserError
from guidelines.extras import require
from guidelines.spelling import is_abbreviation, name_key
from workbench.prediction.measurements import Measurement, Measurements
from workbench.search.query import Query
from workbench.search.selecting import Search, open_search
from workbench.store.prediction import add_repeat_unit, given_repeat_units
from workbench.store.record_index import material_code
from workbench.store.records import rows_by_key
from workbench.workspace import Workspace

COLUMNS = (
    dict.fromkeys(("polymer", "polymer_class", "smiles", "property", "unit"), "TEXT")
    | dict.fromkeys(("median", "std", "iqr", "min", "max"), "REAL")
    | {"count": "INTEGER", "papers": "INTEGER", "dois": "TEXT"}
)
USUAL_PROPERTY = "glass transition temperature"
LONGEST_NAME = 300
NAMES_LOOKED_AT = 5000
_GENERAL = {"polymer", "copolymer", "polymeric", "polyelectrolyte", "polycation", "polyanion"}


@dataclass(frozen=True)
class Unstructured:
    polymer: str
    papers: int
    records: int


def learning_table(workspace: Workspace, property: str = "") -> list[dict[str, Any]]:
    """A row for each neat polymer with a SMILES, and each of its properties."""
    with open_search(workspace) as search:
        structures = _structures(search)
        values = _values(search, property)
        values = values[values["material"].isin(list(structures))]
        dois = workspace.db.execute(
            "select key, doi from documents where key in (select value from json_each(?)) and doi is not null",
            (json.dumps(values["document"].unique().tolist()),),
        )
        values = values.assign(doi=values["document"].map(dict(dois.fetchall())))
    kind = ["property", "material", "unit"]
    groups = values.groupby(kind, observed=True)
    table = groups["value"].agg(["median", "std", "min", "max", "count"])
    table["iqr"] = (groups["value"].quantile(0.75) - groups["value"].quantile(0.25)).where(table["count"] > 1)
    table["papers"] = groups["document"].nunique()
    cited: dict[tuple[Any, ...], list[str]] = {}
    for *group, doi in values[[*kind, "doi"]].dropna().drop_duplicates().itertuples(index=False):
        cited.setdefault(tuple(group), []).append(doi)
    rows: list[dict[str, Any]] = [
        structures[material]
        | {"property": name, "unit": unit, "dois": " ".join(cited.get((name, material, unit), ()))}
        | {column: _tidy(number) for column, number in figures.items()}
        for (name, material, unit), figures in table.to_dict("index").items()
    ]
    rows.sort(key=lambda row: (row["property"], -row["papers"], row["polymer"]))
    return [{column: row[column] for column in COLUMNS} for row in rows]


def measurements_from_records(workspace: Workspace, property: str) -> Measurements:
    rows = learning_table(workspace, property)
    names = sorted({row["property"] for row in rows})
    if len({name_key(name.lower()) for name in names}) > 1:
        raise UserError(f"{property} may be {' or '.join(names)}. Give the full name of one.")
    return Measurements(
        property=names[0] if names else property,
        unit=rows[0]["unit"] if rows else "",
        source="the records",
        rows=[Measurement(name=row["polymer"], smiles=row["smiles"], value=row["median"]) for row in rows],
    )


def polymers_by_property(workspace: Workspace, most: int) -> list[tuple[str, int]]:
    """How many polymers with a SMILES each property is known for."""
    with open_search(workspace) as search:
        values = _values(search, "")
        known = values[values["material"].isin(list(_structures(search)))]
    counts = known.groupby("property", observed=True)["material"].nunique()
    return list(counts.nlargest(most).items())


def lacking_smiles(workspace: Workspace, most: int, property: str = "") -> list[Unstructured]:
    """The polymers that a SMILES would bring into the table, by the number of papers."""
    found = []
    with open_search(workspace) as search:
        answered = [*_structures(search), *(material_code(row["polymer"]) for row in _given(search))]
        values = _values(search, property)
        groups = values[~values["material"].isin([0, *answered])].groupby("material")
        counts = groups.agg(papers=("document", "nunique"), records=("key", "size"), key=("key", "first"))
        counts = counts.nlargest(NAMES_LOOKED_AT, ["papers", "records"])
        for one in counts.itertuples():
            (record,) = rows_by_key(workspace.db, [one.key])
            if _is_one_polymer(search, record):
                found.append(Unstructured(record["material_normalized"] or record["material"], one.papers, one.records))
            if len(found) == most:
                break
    return found


def give_smiles(workspace: Workspace, polymer: str, smiles: str | None, curator: str) -> str:
    """Says what was done. "" means that it has no single repeat unit, and None withdraws what was given."""
    polymer = " ".join(polymer.split())
    if smiles:
        require("rdkit", "Checking a SMILES")
        from workbench.prediction.structures import read_repeat_unit

        read_repeat_unit(smiles := smiles.strip())
    with open_search(workspace) as search:
        listed = search.tables.polymers_named(polymer)
        if len(listed) > 1:
            raise UserError(f"{polymer} may be {' or '.join(one.name for one in listed)}. Give the full name of one.")
        name = listed[0].name if listed else polymer
        if smiles is None:
            if name_key(name) not in given_repeat_units(workspace.db):
                raise UserError(f"No curator has given {name} a SMILES, so there is none to withdraw.")
        elif listed and listed[0].family:
            raise UserError(f"{name} is a family of polymers, so it has no one repeat unit. Name a member.")
        elif not listed and not (name and (search.column("material") == material_code(name)).any()):
            raise UserError(
                f"Neither the polymer table nor any record has “{name[:LONGEST_NAME]}”. Check the spelling."
            )
        elif not listed and is_abbreviation(name) and not _is_standard(workspace, name):
            raise UserError(f"{name} may be another polymer in each paper. Give the SMILES to its full name.")
    add_repeat_unit(workspace.db, name, smiles, curator)
    if smiles is None:
        return f"Withdrew what was given for {name}."
    return f"The repeat unit of {name} is now {smiles}" if smiles else f"Noted that {name} has no single repeat unit."


def _values(search: Search, property: str) -> pd.DataFrame:
    """Of neat samples: single values that are not flagged, so no bounds and no ranges. One property has one unit."""
    found = search.select(Query(property=property or None, composition="neat"), with_values=True)
    found = found.points() if property else found.where(found.is_point())
    values = search.frame[["key", "document", "material", "property", "unit", "value"]].iloc[found.rows]
    return values.assign(value=found.numbers(), unit=found.unit.name) if found.unit else values


def _structures(search: Search) -> dict[int, dict[str, Any]]:
    """By the code of the polymer's name. What a curator gave stands above the polymer table."""
    listed = {one.name: one for one in search.tables.polymers.polymers.values()}
    smiles = {name: one.smiles for name, one in listed.items()} | {
        row["polymer"]: row["smiles"] for row in _given(search)
    }
    rows = (
        {"polymer": name, "polymer_class": listed[name].polymer_class if name in listed else None, "smiles": structure}
        for name, structure in smiles.items()
    )
    by_code = {material_code(row["polymer"]): row for row in rows}
    return {code: row for code, row in by_code.items() if row["smiles"]}


def _given(search: Search) -> Iterator[dict[str, Any]]:
    """Oldest first, each under the standard name that the table has for it by now."""
    for row in reversed(given_repeat_units(search.workspace.db).values()):
        listed = search.tables.polymers.find(row["polymer"])
        yield row | {"polymer": listed.name} if listed else row


def _is_one_polymer(search: Search, record: dict[str, Any]) -> bool:
    """Not a family, a sample's code such as P1, or some other material."""
    name = record["material_normalized"] or record["material"]
    if listed := search.tables.polymers.find(name):
        return bool(record["material_normalized"]) and not listed.family
    is_general = name_key(name.split()[-1].lower()) in _GENERAL
    return "poly" in name.lower() and not is_general and not is_abbreviation(name)


def _is_standard(workspace: Workspace, name: str) -> bool:
    return bool(workspace.db.execute("select 1 from extracted where material_normalized = ?", (name,)).fetchone())


def _tidy(number: float) -> float | None:
    """None for the spread of one value."""
    return None if pd.isna(number) else number if isinstance(number, int) else float(f"{number:.10g}")
