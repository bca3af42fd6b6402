"""However a workspace came to its present state, extraction ends with the records of a fresh run."""

import random
import shutil
from contextlib import closing, suppress

import pytest

from annotation.progress import SILENT, Progress
from guidelines.errors import UserError
from workbench.curation.deciding import decide, record_stamp, undo
from workbench.models.transfer import import_model
from workbench.records import extract
from workbench.store.records import decoded
from workbench.store.relevance import add_mark
from workbench.synonyms.answering import answer, undo_answer
from workbench.workspace import Workspace

CHOICES = [
    {},
    {"tagger": "labels"},
    {"tagger": "dictionary"},
    {"tagger": "model"},
    {"model": "model-1"},
    {"model": "model-1", "screen": "model-2"},
]
FILTERS = [None, None, "topic", "paper", "none"]
NAMES = {
    "POLYMER": ["zorbex", "polyzorbane", "PMMA", "chitosan"],
    "PROPERTY_NAME": ["wobble length", "wiggle length", "Wobble lengths"],
}
REBUILT = ("readings", "extracted", "touched_records", "record_index", "record_changes", "extractions")


class Interruption(Progress):
    def __init__(self, batches):
        self.left = batches

    def advance(self, steps=1):
        self.left -= 1
        if self.left < 0:
            raise KeyboardInterrupt


class Lab:
    """Each method is something that people do between runs."""

    def __init__(self, workspace, chance, cli, jsonl, rows):
        self.workspace, self.db, self.chance = workspace, workspace.db, chance
        self.cli, self.jsonl, self.rows = cli, jsonl, rows
        self.decisions, self.answers, self.texts = [], [], []

    def add_abstracts(self):
        first = self.chance.randrange(100, 9000)
        texts = [row["text"] for row in self.rows(first, first + 2)] + [f"Films were cast in air, batch {first}."]
        self.texts += [{"doi": f"10.1000/{first}.{n}", "abstract": text} for n, text in enumerate(texts)]
        self.cli("import", self.jsonl("corpus.jsonl", self.texts[-3:]))

    def add_labels(self):
        rows = []
        for _ in range(3):
            parts = {label: self.chance.choice(names) for label, names in NAMES.items()}
            parts["PROPERTY_VALUE"] = f"{self.chance.randrange(2, 99)} {self.chance.choice(['mm', 'cm'])}"
            text = "We found that {} has a {} of {}.".format(*parts.values())
            spans = [{"start": (at := text.index(p)), "end": at + len(p), "label": label} for label, p in parts.items()]
            rows.append({"text": text, "spans": spans})
        # A paper that a tagger has read gets labels, on its stored text or on another wording.
        paper = self.chance.choice(self.texts)
        rows.append({"doi": paper["doi"], "text": paper["abstract"] + self.chance.choice(["", " too"]), "spans": []})
        self.cli("labels", "import", self.jsonl("labels.jsonl", rows))

    def mark(self):
        for (key,) in self.chance.sample(self.db.execute("select key from corpus").fetchall(), 10):
            add_mark(self.db, key, self.chance.choice([True, False, None]), annotator=None, source="test")

    def edit_rules(self):
        table = self.workspace.guidelines.folder / "properties.csv"
        row, text = "wobble length,,,m,0,10,\n", table.read_text("utf-8")
        table.write_text(text.replace(row, "") if row in text else text + row, "utf-8")

    def review(self):
        for row in map(decoded, self.db.query("select * from published order by document desc limit 6")):
            action = self.chance.choice(["confirmed", "edited", "rejected", None, None, None])
            if action:
                edit = self.chance.choice([{"material": "PLA"}, {"value": "7"}])
                place = row["document"], row["value_start"], record_stamp(row)
                with suppress(UserError):
                    self.decisions.append(decide(self.workspace, *place, action, "curator-a", edit=edit).key)

    def join_names(self):
        for label, names in NAMES.items():
            with suppress(UserError):
                self.answers.append(answer(self.workspace, label, *names[:2], "yes", "curator-a").key)

    def take_back(self):
        for keys, take in ((self.decisions, undo), (self.answers, undo_answer)):
            if keys:
                with suppress(UserError):
                    take(self.workspace, keys.pop(), "curator-a")

    def interrupt_a_run(self):
        before = records(self.workspace)
        try:
            self.extract(self.workspace, self.options(), Interruption(self.chance.randrange(4)))
        except KeyboardInterrupt:
            assert records(self.workspace) == before

    def options(self):
        return self.chance.choice(CHOICES) | {"filter": self.chance.choice(FILTERS)}

    def extract(self, workspace, options, progress=SILENT):
        with closing(Workspace(workspace.root)) as opened:
            return extract.extract_records(opened, progress, workers=1, **options)


def records(workspace):
    return workspace.db.execute("select * from records order by document, sentence, value_text, material").fetchall()


def without_runs(workspace, folder):
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(workspace.root, folder, ignore=shutil.ignore_patterns("workbench.db-*"))
    copy = Workspace(folder, look_for_damage=False)
    workspace.db.conn.backup(copy.db.conn)
    copy.db.execute("pragma foreign_keys = off")
    for table in (*REBUILT, *(name for name in copy.db.table_names() if name.startswith("entity_"))):
        copy.db.execute(f"delete from {table}")
    return copy


@pytest.mark.parametrize("seed", [3])
def test_any_history_ends_as_a_fresh_run_does(trained, cli, jsonl, rows, tmp_path, monkeypatch, seed):
    import_model(trained, trained.root / "models" / "model-1", {}, SILENT)
    monkeypatch.setattr(extract, "find_doubts", lambda *_: None)
    chance = random.Random(seed)
    lab = Lab(trained, chance, cli, jsonl, rows)
    steps = [lab.add_abstracts, lab.add_labels, lab.mark, lab.edit_rules, lab.review, lab.join_names, lab.take_back]
    lab.add_abstracts()
    lab.add_labels()
    options = {}
    for _ in range(12):
        monkeypatch.setattr(extract, "BATCH", chance.choice([3, 10]))
        for step in chance.sample([*steps, lab.interrupt_a_run, lab.interrupt_a_run], 4):
            step()
        options = chance.choice([options, {}, lab.options(), lab.options()])
        before = len(records(trained))
        run = lab.extract(trained, options)
        assert run.records == before + run.added - run.lost
        monkeypatch.setattr(extract, "BATCH", 256)
        with closing(without_runs(trained, tmp_path / "fresh")) as fresh:
            anew = lab.extract(fresh, options)
            assert records(trained) == records(fresh) != []
        assert (run.read, run.filtered, run.screened, run.failed) == (anew.read, anew.filtered, anew.screened, 0)
    assert lab.db.execute("select count(*) from corrections").fetchone()[0] > 0
