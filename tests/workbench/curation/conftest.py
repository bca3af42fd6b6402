import json
import re

import pytest

from annotation.documents import Span
from annotation.progress import SILENT
from workbench.records.extract import extract_records

LABELS = {"M": "POLYMER", "P": "PROPERTY_NAME", "V": "PROPERTY_VALUE", "I": "INORGANIC_MATERIAL"}
MARK = re.compile(r"<(\w) ([^<>]*)>")


class Lab:
    """A workspace whose tagger finds whatever a test marks, as in "<M PS> has a <P Tg> of <V 100 °C>."."""

    def __init__(self, workspace, cli, jsonl):
        self.workspace, self.db, self.cli, self._jsonl = workspace, workspace.db, cli, jsonl

    def label(self, *options, **marked):
        rows = []
        for id, source in marked.items():
            spans = []
            for match in MARK.finditer(source):
                start = len(MARK.sub(r"\2", source[: match.start()]))
                spans.append(Span(start, start + len(match[2]), LABELS[match[1]]))
            spans = [{"start": span.start, "end": span.end, "label": span.label} for span in spans]
            rows.append({"id": id, "doi": f"10.1000/{id}", "text": MARK.sub(r"\2", source), "spans": spans})
        self.cli("labels", "import", self._jsonl("labels.jsonl", rows), *options)

    def extract(self, **marked):
        if marked:
            self.label(**marked)
        extract_records(self.workspace, SILENT, "labels")

    def measure(self, polymer, values, property="glass transition temperature", unit="°C", prefix="p"):
        sentence = "In study {0}{1}, <M {2}> had a <P {3}> of <V {4} {5}>."
        marked = {f"{prefix}{n}": sentence.format(prefix, n, polymer, property, v, unit) for n, v in enumerate(values)}
        self.label(**marked)

    def records(self, *columns):
        return self.db.execute(
            f"select {', '.join(columns or ('material', 'value', 'review'))} from records"
        ).fetchall()

    def json(self, *arguments):
        return json.loads(self.cli(*arguments, "--json").stdout)

    def decide(self, action, id, *options, nth=0, fails=False):
        start = self.json("review", "show", id)[nth]["start"]
        return self.cli("review", action, id, start, "--by", "curator-a", *options, fails=fails).output


@pytest.fixture
def lab(workspace, cli, jsonl):
    return Lab(workspace, cli, jsonl)
