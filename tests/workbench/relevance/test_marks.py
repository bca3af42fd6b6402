import csv
import io
import json
import pickle
import random
import sqlite3

import pytest

from training.relevance import train_classifier
from workbench.records.filters import open_filter
from workbench.relevance.questions import questions
from workbench.store.documents import add_labelled_text
from workbench.store.relevance import add_mark, verdicts
from workbench.workspace import Workspace


def said(workspace):
    return {found.id: found.relevant for found in verdicts(workspace.db)}


def test_a_curator_stands_above_annotators_and_a_tie_is_asked_first(workspace, corpus, cli):
    cli("relevance", "mark", "no", "glass-3", "--annotator", "annotator-a")
    cli("relevance", "mark", "no", "glass-3", "--annotator", "Annotator-A")
    assert said(workspace) == {"glass-3": False}
    cli("relevance", "mark", "yes", "glass-3", "--annotator", "annotator-b")
    assert said(workspace) == {"glass-3": None}
    assert next(questions(workspace)).id == "glass-3"
    assert open_filter(workspace).keeps([corpus["glass-3"]]) == [True]
    cli("relevance", "mark", "no", "glass-3", "--annotator", "annotator-c")
    cli("relevance", "mark", "yes", "glass-3")
    assert said(workspace) == {"glass-3": True}
    cli("relevance", "mark", "withdraw", "glass-3")
    assert said(workspace) == {"glass-3": False}
    assert workspace.db["relevance_marks"].count == 5
    for statement in ("delete from relevance_marks", "update relevance_marks set relevant = 1"):
        with pytest.raises(sqlite3.IntegrityError, match="append-only"):
            workspace.db.execute(statement)


def test_an_unknown_id_marks_nothing(workspace, corpus, cli):
    assert "no document 'nope'" in cli("relevance", "mark", "yes", "glass-1", "nope", fails=True).output
    assert said(workspace) == {}


def test_a_mark_follows_its_paper_into_a_labelled_wording(workspace, corpus):
    add_mark(workspace.db, 1, True, annotator=None, source="test")
    wording = f"Abstract: {corpus['glass-0']}"
    key = add_labelled_text(workspace.db, wording, source="test")
    assert key != 1
    assert [(found.key, found.relevant) for found in verdicts(workspace.db)] == [(key, True)]
    assert not add_mark(workspace.db, key, True, annotator=None, source="test")
    assert add_mark(workspace.db, key, None, annotator=None, source="test")
    assert verdicts(workspace.db) == []


def test_marks_come_by_text_id_or_doi_and_only_once(workspace, corpus, cli, tmp_path):
    files = {
        "texts.csv": f"id;Abstract;Label\n1;{corpus['glass-0']} © 2020 Elsevier Ltd.;1.0\n2;It is new.;0\n3;Unsure.;\n",
        "ids.csv": "ID,Relevant\nglass-1,Yes\nclinic-1,not relevant\nnope,yes\nboth-0,yes\nboth-0,no\n",
        "dois.csv": "doi,included\nhttps://doi.org/10.1/GLASS-2,TRUE\n",
        "other.csv": "id,doi,label\nglass-3,10.1/clinic-3,0\n",
    }
    for name, content in files.items():
        (tmp_path / name).write_text(content, "utf-8")
    first, again = (
        json.loads(cli("relevance", "import", *(tmp_path / name for name in files), "--json").stdout) for _ in range(2)
    )
    yes, no = ("glass-0", "glass-1", "glass-2"), ("2", "clinic-1", "clinic-3")
    assert said(workspace) == dict.fromkeys(yes, True) | dict.fromkeys(no, False)
    assert [(run["marked"], run["unchanged"], run["added"]) for run in (first, again)] == [(6, 0, 1), (0, 6, 0)]
    assert [line.split(":")[0] for line in first["skipped"]] == ["ids.csv, line 4", "ids.csv, line 5"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("abstract,label\nOne text.,yes\nAnother.,perhaps\n", "bad.csv: line 3: 'perhaps' is neither"),
        ("abstract,verdict\nOne text.,yes\n", "no column of marks"),
        ("body,label\nOne text.,yes\n", "--text-column"),
    ],
)
def test_a_bad_file_stores_nothing(workspace, cli, tmp_path, marked_file, content, message):
    (tmp_path / "bad.csv").write_text(content)
    assert message in cli("relevance", "import", marked_file(range(2)), tmp_path / "bad.csv", fails=True).output
    assert (workspace.db["documents"].count, said(workspace)) == (0, {})


def test_questions_go_out_in_a_spreadsheet_and_come_back(workspace, corpus, cli, jsonl, tmp_path):
    cli("import", jsonl("odd.jsonl", [{"id": "-1", "title": "=1+1", "abstract": "@home, we made 5 films."}]))
    cli("relevance", "export", "--questions", 100, "-o", tmp_path / "ask.csv")
    rows = list(csv.DictReader(io.StringIO((tmp_path / "ask.csv").read_text("utf-8-sig"))))
    assert "'=1+1" in [row["title"] for row in rows]
    with (tmp_path / "ask.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([rows[0], *((row | {"relevant": "no"}).values() for row in rows)])
    cli("relevance", "import", tmp_path / "ask.csv")
    assert said(workspace) == dict.fromkeys([*corpus, "-1"], False)
    assert cli("relevance", "export").stdout.count(",no,") == len(corpus) + 1


def test_the_classifier_learns_asks_and_filters_under_peoples_marks(workspace, corpus, cli, marked_file):
    assert "relevance train" in cli("relevance", "use", "classifier", fails=True).output
    cli("relevance", "import", marked_file(range(9)))
    assert "needs 5 abstracts of each kind" in cli("relevance", "train", fails=True).output
    cli("relevance", "import", marked_file(range(40)))
    learned = json.loads(cli("relevance", "train", "--json").stdout)
    assert (learned["classifier"]["f1"], learned["new_marks"], learned["filter"]) == (100, 0, "topic")
    asked = [found.id for found in questions(workspace)]
    assert (set(asked[:2]), sorted(asked)) == ({"both-0", "both-1"}, sorted(corpus))

    scored = json.loads(cli("relevance", "evaluate", marked_file(range(30, 60)), "--json").stdout)
    assert (scored["f1"], scored["abstracts"], scored["left_out"]) == (100, 20, 10)

    cli("relevance", "use", "classifier")
    texts, before = [corpus["glass-0"], corpus["clinic-0"]], open_filter(Workspace(workspace.root))
    assert (before.name, before.keeps(texts), before.keeps([])) == ("classifier", [True, False], [])
    assert "clinic-0:" in cli("relevance", "preview").output
    cli("relevance", "mark", "no", "glass-0")
    cli("relevance", "mark", "yes", "clinic-0")
    after = pickle.loads(pickle.dumps(open_filter(Workspace(workspace.root))))
    assert after.keeps(texts) == [False, True]
    assert after.stamp != before.stamp
    assert "not learned yet: 2" in cli("relevance", "status").output


def test_cross_validation_is_not_fooled_by_marks_that_mean_nothing():
    draw = random.Random(0)
    words = ["".join(draw.choices("abcdefgh", k=5)) for _ in range(2000)]
    texts, answers = [" ".join(draw.sample(words, 40)) for _ in range(200)], [True, False] * 100
    classifier, accuracy = train_classifier(texts, answers)
    assert classifier.keeps(texts) == answers
    assert accuracy.precision < 62


def test_texts_with_no_word_in_common_can_be_learned():
    classifier, _ = train_classifier([*"abcdefghi", "42"], [True, False] * 5)
    assert len(classifier.keeps(["", "z"])) == 2
