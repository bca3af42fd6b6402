import dataclasses

import pytest

from extraction.records import Record
from workbench.search.query import Query
from workbench.search.selecting import open_search
from workbench.store.database import transaction
from workbench.store.records import publish, record_row, replace_records

TG, STRENGTH, ELONGATION = "glass transition temperature", "tensile strength", "elongation at break"
PMMA = {"material": "PMMA", "material_normalized": "poly(methyl methacrylate)", "polymer_class": "polymethacrylate"}
PS = {"material": "polystyrene", "material_normalized": "polystyrene", "polymer_class": "styrenic polymer"}
SILICA = [{"material": "SiO_{2}", "normalized": None, "role": "material", "amount": "5 wt%"}]


class Corpus:
    """Writes made-up papers and their records as a run does."""

    def __init__(self, workspace):
        self.workspace, self.db, self.run = workspace, workspace.db, 1

    def paper(self, id, *records, year=None, doi=None, words=""):
        text, rows = words, []
        for given in records:
            given = {"material": None, "value": None, "confidence": 0.9, "composition": "neat"} | given
            parts = {"material": given["material"] or "", "property": given["property"], "value": f"{given['value']}"}
            fields = dict.fromkeys(field.name for field in dataclasses.fields(Record))
            fields |= {"monomers": [], "components": [], "conditions": [], "sentence_start": len(text) + 1}
            for part, written in parts.items():
                text += " " + written
                if written:
                    fields |= {f"{part}_start": len(text) - len(written), f"{part}_end": len(text)}
            fields |= {"sentence": text[fields["sentence_start"] :], "sentence_end": len(text)}
            fields |= {"property_text": parts["property"], "value_text": parts["value"]}
            rows.append(record_row(Record(**fields | given), "dictionary"))
        self.db.execute(
            "insert or ignore into documents (id, doi, year, text, source, imported_at) values (?, ?, ?, ?, '', '')",
            (id, doi, year, text),
        )
        (key,) = self.db.execute("select key from documents where id = ?", (id,)).fetchone()
        replace_records(self.db, self.run, {key: rows})

    def publish(self):
        with transaction(self.db):
            self.db.execute(
                "insert into extractions (number, tagger, filter, started_at, finished_at) "
                "values (?1, 'dictionary', 'none', ?2, ?2)",
                (self.run, "2025-01-01T00:00:00+00:00"),
            )
            publish(self.db, self.run)
        self.run += 1

    def find(self, **filters):
        with open_search(self.workspace) as search:
            return [record["id"] for record in search.select(Query.parse(filters)).records(0, 1000)]


@pytest.fixture
def corpus(workspace):
    return Corpus(workspace)


@pytest.fixture
def papers(corpus):
    def tg(value, material, **more):
        return {"property": TG, "unit": "degC", "value": value} | material | more

    corpus.paper("pmma", tg(105, PMMA), year=2010, doi="10.1000/a<b>", words="Clear membranes for fuel cells.")
    filled = tg(120, PMMA, composition="composite", components=SILICA, confidence=0.5)
    corpus.paper("filled", filled, year=2020, words="A cell of SiO_{2} as fuel; a PES membrane.")
    corpus.paper("ps", tg(100, PS), year=2015, words="A PE battery.")
    corpus.paper("range", tg(None, PS, low=90, high=110))
    corpus.paper("above", tg(300, {"material": "PI-2", "polymer_class": "polyimide"}, qualifier="above"))
    corpus.paper("flagged", tg(5000, PS, flag="implausible"))
    corpus.paper("unread", tg(None, PS, unit=None, flag="it has no unit"))
    corpus.paper("silicon", {"material": "PS", "property": "vapour uptake", "value": 2, "unit": "mg"})
    corpus.paper("proton", {"material": "Nafion film", "property": "proton conductivity", "value": 0.1, "unit": "S/cm"})
    corpus.publish()
    return corpus


@pytest.fixture
def tensile(corpus):
    """Strength is 1000 / elongation for every sample that can be paired."""

    def both(material, strengths, elongations, **more):
        named = {"material": material} | more
        return [
            *({"property": STRENGTH, "unit": "MPa", "value": value} | named for value in strengths),
            *({"property": ELONGATION, "unit": "percent", "value": value} | named for value in elongations),
        ]

    corpus.paper("one", *both("A", [100], [10]), *both("<b>B</b>", [10], [100]), year=2001)
    corpus.paper("in turn", *both("A", [50, 2], [20, 500]), year=2002, words="Fullerenes.")
    corpus.paper("repeated", *both("A", [25, 25], [40]), year=2002, words="Non-fullerene.")
    corpus.paper("uneven", *both("A", [7, 8], [9]))
    corpus.paper("two samples", *both("A", [7], []), *both("A", [], [9], components=SILICA, composition="composite"))
    corpus.paper("two materials", *both("A", [7], []), *both("B", [], [9]))
    corpus.paper("unnamed", *both(None, [7], [9]))
    corpus.paper("bound first", *both("A", [7], [], qualifier="above"), *both("A", [8], [9]))
    corpus.publish()
    return corpus
