import sqlite3

import pytest

from workbench.corpus.cleaning import clean
from workbench.store.documents import Paper, add_labelled_text, add_paper

TEXT = "The TiO_{2} film has a Tg of 105 °C."
LABELLED = "The TiO<sub>2</sub> film has a Tg of 105 ° C . © 2020 Elsevier Ltd."
OTHER = "Chitosan gels swell to twice their size in warm water."
DOI = "10.1000/abc"


@pytest.fixture
def db(workspace):
    return workspace.db


def corpus(db, columns="id, doi, title, year, text"):
    return db.execute(f"select {columns} from corpus order by key").fetchall()


@pytest.mark.parametrize(
    "wording",
    [
        "The TiO2 film has a T-g of 105 degrees C",
        "Results : The TiO _{2} film has a Tg of 105 ° C .",
        "RESULTS: The TiO(2) film has a Tg of 105°C.",
        "The TiO₂ film has a <i>T</i><sub>g</sub> of 105 ℃. (C) 2020 Elsevier Ltd.",
    ],
)
def test_one_paper_from_two_databases_is_one_document_with_the_details_of_both(db, wording):
    assert add_paper(db, Paper(TEXT, id="7", year=2020), "a")
    assert not add_paper(db, Paper(clean(wording).text, doi=DOI, title="Films"), "b")
    assert corpus(db) == [("7", DOI, "Films", 2020, TEXT)]


def test_a_wording_met_under_a_doi_is_known_without_it(db):
    add_paper(db, Paper(TEXT, doi=DOI), "a")
    assert not add_paper(db, Paper(OTHER, doi=DOI.upper()), "b")
    assert not add_paper(db, Paper(OTHER), "c")


@pytest.mark.parametrize("value", ["10.5", "-105", "> 105", "~105", "106"])
def test_texts_that_differ_in_a_number_are_different_papers(db, value):
    add_paper(db, Paper(TEXT), "a")
    assert add_paper(db, Paper(TEXT.replace("105", value)), "a")


def test_abstracts_of_one_meeting_are_not_merged_by_its_doi(db):
    assert add_paper(db, Paper(TEXT, doi=DOI, title="Glass transition of titania hybrid films"), "a")
    second = Paper(OTHER, doi=DOI, title="Swelling behaviour of some chitosan hydrogels")
    assert add_paper(db, second, "a")
    assert not add_paper(db, second, "a")


def test_rows_with_one_id_are_both_kept(db):
    add_paper(db, Paper(TEXT, id="1"), "a")
    key = add_labelled_text(db, OTHER, id="1", source="b")
    assert [id[:2] for (id,) in corpus(db, "id")] == ["1", "1~"]
    assert db["documents"].get(key)["text"] == OTHER
    assert add_labelled_text(db, OTHER, id="1", source="b") == key


@pytest.mark.parametrize("labels_first", [True, False])
@pytest.mark.parametrize(("paper_id", "labelled_id", "shown"), [("p", "p", "p"), ("p", None, "p"), (None, "l", "l")])
def test_the_labelled_wording_stands_for_its_paper(db, labels_first, paper_id, labelled_id, shown):
    steps = [
        lambda: add_paper(db, Paper(TEXT, paper_id, DOI, "Films", 2020), "a"),
        lambda: add_labelled_text(db, LABELLED, id=labelled_id, source="b"),
    ]
    for step in (steps[::-1] if labels_first else steps) * 2:
        step()
    assert corpus(db) == [(shown, DOI, "Films", 2020, LABELLED)]


def test_each_labelled_wording_has_a_row_and_the_paper_shows_once(db):
    add_paper(db, Paper(TEXT), "a")
    texts = [LABELLED, TEXT + "\n", TEXT]
    keys = [add_labelled_text(db, text, source="b") for text in texts]
    assert [db["documents"].get(key)["text"] for key in keys] == texts
    assert corpus(db, "text") == [(LABELLED,)]


def test_labels_on_the_stored_text_use_its_row(db):
    add_paper(db, Paper(TEXT), "a")
    assert add_labelled_text(db, TEXT, id="mine", source="b") == 1
    assert corpus(db, "id") == [("mine",)]


def test_labelled_passages_of_one_article_all_show(db):
    for text in (TEXT, OTHER, TEXT.replace("105", "80")):
        add_labelled_text(db, text, doi=f"https://doi.org/{DOI}", source="a")
    assert corpus(db, "doi") == [(DOI,)] * 3


def test_stored_text_cannot_change(db):
    add_paper(db, Paper(TEXT), "a")
    with pytest.raises(sqlite3.IntegrityError):
        db.execute("update documents set text = ''")
