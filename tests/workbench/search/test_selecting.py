import shutil
from contextlib import closing, suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from guidelines.errors import UserError
from workbench.search.query import Query
from workbench.search.selecting import open_search
from workbench.search.units import readable_unit
from workbench.store import record_index
from workbench.workspace import Workspace

EVERY_TG = "pmma filled ps range above flagged unread"
FOUND = [
    ({"material": "poly(methyl methacrylate)"}, "pmma filled"),
    ({"material": "Polymethylmethacrylate"}, "pmma filled"),
    ({"material": "pmma"}, "pmma filled"),
    ({"material": "polystyrene"}, "ps range flagged unread"),
    ({"material": "PS"}, "ps range flagged unread silicon"),
    ({"material": "pi 2"}, "above"),
    ({"material": "Nafion"}, ""),
    ({"component": "sio2"}, "filled"),
    ({"component": "Si"}, ""),
    ({"polymer_class": "Polyimides"}, "above"),
    ({"composition": "composite"}, "filled"),
    ({"year_from": "2015"}, "filled ps"),
    ({"year_from": 2010, "year_to": 2015}, "pmma ps"),
    ({"material": "PMMA", "confidence": "0.9"}, "pmma"),
    *(({"property": name}, EVERY_TG) for name in ("Tg", "tg", "T_{g}", "Glass-transition temperatures")),
    ({"property": "Vapor uptake"}, "silicon"),
    ({"property": "conductivity"}, "proton"),
    ({"property": "no such thing", "min": 1}, ""),
    ({"property": "Tg", "min": 100, "max": 105}, "pmma ps range"),
    ({"property": "Tg", "min": 373.15, "max": 373.15, "unit": "K"}, "ps range"),
    ({"property": "Tg", "min": 212, "max": 221, "unit": "°F"}, "pmma ps range"),
    ({"property": "Tg", "min": "−5", "max": 95, "unit": "degC"}, "range"),
    ({"property": "Tg", "min": 200}, "above"),
    ({"property": "Tg", "min": 200, "max": 400}, ""),
    ({"property": "Tg", "min": 400}, ""),
    ({"property": "Tg", "min": 400, "flagged": "true"}, "flagged"),
    ({"property": "conductivity", "min": 100, "max": 100, "unit": "mS cm-1"}, "proton"),
    ({"property": "conductivity", "min": 1e5, "max": 1e5, "unit": "µS·cm⁻¹"}, "proton"),
    ({"property": "Tg", "min": 120, "max": 120, "unit": "℃"}, "filled"),
    ({"property": "vapour uptake", "max": 0.002, "unit": "g"}, "silicon"),
    ({"property": "Tg", "sort": "highest"}, "above filled range pmma ps flagged unread"),
    ({"property": "Tg", "sort": "lowest", "max": 200}, "range ps pmma filled"),
    ({"year_to": 3000, "sort": "newest"}, "filled ps pmma"),
    ({"words": "membrane"}, "pmma filled"),
    ({"words": "fuel cell"}, "pmma filled"),
    ({"words": '"fuel cell"'}, "pmma"),
    ({"words": "“Fuel Cells”"}, "pmma"),
    ({"words": "batteries OR clear"}, "pmma ps"),
    ({"words": "membr* -SiO2"}, "pmma"),
    ({"words": "membrane NOT clear"}, "filled"),
    ({"words": "-glass"}, "silicon proton"),
    ({"words": "SiO₂"}, "filled"),
    ({"words": "ﬁlm"}, "proton"),
    ({"words": "PES"}, "filled"),
    ({"words": 'words: NEAR(a "'}, ""),
]
REFUSED = [
    ({"min": 1}, "needs a property"),
    ({"property": "Tg", "min": 2, "max": 1}, "Swap them"),
    ({"property": "Tg", "min": "1,5"}, "min is '1,5'"),
    ({"property": "Tg", "min": "nan"}, "finite"),
    ({"property": "Tg", "min": 1, "unit": "MPa"}, "does not convert to MPa"),
    ({"property": "Tg", "min": 1, "unit": "9**9**9"}, "not known"),
    ({"property": "conductivity", "min": 1}, "Give the unit"),
    ({"year_from": 10**30}, "year_from"),
    ({"composition": "pure"}, "'neat'"),
    ({"materal": "PS"}, "no filter named 'materal'"),
    ({"words": "*&^"}, "letters or digits"),
    ({"words": "p*"}, "too short"),
]


def test_each_filter_finds_what_it_should(papers):
    assert [(filters, " ".join(papers.find(**filters))) for filters, _ in FOUND] == FOUND


def test_a_query_that_cannot_be_met_says_why(papers):
    for filters, reason in REFUSED:
        with pytest.raises(UserError, match=reason):
            papers.find(**filters)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.sampled_from(["words", "material", "component", "polymer_class", "property", "unit"]),
    st.text(max_size=12) | st.text('a9"*-^_{}()/: \0', max_size=12),
)
def test_any_text_finds_records_or_is_refused_in_words(papers, name, text):
    with suppress(UserError):
        assert set(papers.find(**{"property": "Tg", name: text})) <= {*EVERY_TG.split(), "silicon", "proton"}


def test_shares_of_different_kinds_are_not_compared(corpus):
    for unit in ("wt%", "mol%", ""):
        corpus.paper(unit, {"property": "filler content", "value": 5, "unit": unit})
    corpus.publish()
    assert corpus.find(property="filler content", min=1, unit="wt%") == ["wt%"]


def test_a_unit_reaches_an_unlisted_property_that_shares_a_name_with_listed_ones(corpus):
    corpus.paper("gas", {"property": "gas permeability", "value": 5, "unit": "Barrer"})
    corpus.paper("rock", {"property": "permeability", "value": 5, "unit": "um**2"})
    corpus.publish()
    assert corpus.find(property="permeability", min=1, unit="Barrer") == ["gas"]
    assert corpus.find(property="permeability", min=1, unit="nm²") == ["rock"]


def test_replacing_a_papers_records_does_not_read_the_rest_of_the_run(corpus):
    def steps():
        taken = []
        corpus.db.conn.set_progress_handler(lambda: taken.append(1), 10)
        corpus.paper("small")
        corpus.db.conn.set_progress_handler(None, 10)
        return len(taken)

    before = steps()
    corpus.paper("large", *({"property": "p", "value": value, "unit": ""} for value in range(500)))
    assert steps() < before + 20


def test_every_standard_unit_can_be_typed_as_it_is_shown_or_exported(papers):
    with open_search(papers.workspace) as search:
        for row in search.tables.properties.values():
            for typed in {row.unit, readable_unit(row.unit)} - {""}:
                assert search.select(Query(property=row.name, unit=typed)).unit.name == row.unit


@pytest.mark.parametrize("sort", [None, "confidence", "oldest"])
def test_pages_hold_each_record_once(papers, sort):
    with open_search(papers.workspace) as search:
        found = search.select(Query(sort=sort))
        paged = [key for first in range(0, 12, 2) for key in found.ordered_keys(first, first + 2)]
        assert paged == found.ordered_keys()
        assert len(set(paged)) == 9


def test_changes_to_published_rows_show_at_once_and_outlast_a_run(papers):
    db = papers.db
    assert papers.find(material="PMMA") == ["pmma", "filled"]
    db.execute("update extracted set review = 'overruled' where value = 120")
    db.execute("update extracted set review = 'confirmed' where value = 5000")
    db.execute("update extracted set material_normalized = 'poly(methyl methacrylate)' where material = 'PI-2'")
    db.execute("update documents set year = 1999 where id = 'range'")
    db.execute("delete from extracted where value = 100")
    for _ in range(2):
        assert papers.find(material="PMMA") == ["pmma", "above"]
        assert papers.find(year_to=2016) == ["pmma", "range"]
        assert papers.find(property="Tg", min=400) == papers.find(review="reviewed") == ["flagged"]
        assert papers.find() == [id for (id,) in db.execute("select document from records")]
        papers.publish()


@pytest.mark.parametrize("changed", [1, 17, 18, 19, 20, 21, 200])
def test_any_number_of_changes_leaves_the_index_equal_to_the_table(corpus, changed):
    corpus.paper("d", *({"property": f"p{value % 100}", "value": value, "unit": ""} for value in range(400)))
    corpus.publish()
    corpus.db.execute("update extracted set property = 'q' || key where key % 2 and key < ?", (2 * changed,))
    with open_search(corpus.workspace) as search:
        indexed = sorted(zip(search.column("key"), search.column("property"), search.column("value"), strict=True))
    assert indexed == corpus.db.execute("select key, property, value from published order by key").fetchall()


def test_a_run_shows_only_once_published_and_never_inside_a_search(papers):
    papers.paper("pmma")
    papers.paper("new", {"material": "PMMA", "property": "density", "value": 1.2, "unit": "g/cm**3"})
    with closing(Workspace(papers.workspace.root)) as reader, open_search(reader) as search:
        papers.publish()
        assert [row["id"] for row in search.select(Query(material="PMMA")).records(0, 9)] == ["pmma", "filled"]
    assert papers.find(material="PMMA") == ["filled", "new"]


def test_two_copies_of_a_workspace_keep_their_own_changes(papers, tmp_path):
    papers.db.execute("pragma wal_checkpoint(truncate)")
    shutil.copytree(papers.workspace.root, tmp_path / "copy")
    papers.db.execute("delete from extracted where value = 105")
    assert papers.find(material="PMMA") == ["filled"]
    with closing(Workspace(tmp_path / "copy")) as copy:
        copy.db.execute("delete from extracted where value = 120")
        assert type(papers)(copy).find(material="PMMA") == ["pmma"]


def test_an_index_that_another_version_stored_is_not_trusted(papers, monkeypatch):
    with monkeypatch.context() as older:
        older.setattr(record_index, "_MAKER", "older")
        older.setattr(record_index, "material_code", lambda _: 7)
        older.setattr(record_index, "_loaded", None)
        papers.publish()
    for _ in range(2):
        assert papers.find(material="PMMA") == ["pmma", "filled"]
        papers.publish()


def test_a_workspace_without_records_finds_none(corpus):
    for _ in range(2):
        for filters, _found in FOUND:
            assert corpus.find(**filters) == []
        corpus.publish()
