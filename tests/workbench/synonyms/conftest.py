import re

import pytest

_MARKED = re.compile(r"\[(\w+) ([^\]]+)\]")
LABELS = {
    "P": "POLYMER",
    "I": "INORGANIC_MATERIAL",
    "N": "PROPERTY_NAME",
    "V": "PROPERTY_VALUE",
    "A": "MATERIAL_AMOUNT",
}
ABSTRACTS = {
    "a": "[P Polyzorbane] has a [N tensile strength] of [V 11 MPa].",
    "b": "The [N tensile strength] of [P polyzorbane] is [V 12 MPa].",
    "c": "[P Polyzorbanne] has a [N tensile strength] of [V 13 MPa].",
    "d": "We found that [P zorbex] has a [N tensile strength] of [V 14 MPa].",
    "e": "We found that [P polystyrol glass] has a [N vitrifying point] of [V 373.15 K].",
    "f": "We found that [P polystyrene] has a [N glass transition temperature] of [V 101 °C].",
    "g": "We found that [P polyethylene] has a [N tensile strength] of [V 17 MPa].",
}


@pytest.fixture
def extract(cli, jsonl):
    """Adds abstracts, whose spans are marked as [P name], and extracts from their labels."""

    def run(**abstracts):
        rows = []
        for id, marked in abstracts.items():
            text, spans, position = "", [], 0
            for match in _MARKED.finditer(marked):
                text += marked[position : match.start()]
                spans.append({"start": len(text), "end": len(text) + len(match[2]), "label": LABELS[match[1]]})
                text, position = text + match[2], match.end()
            rows.append({"id": id, "text": text + marked[position:], "spans": spans})
        if rows:
            cli("labels", "import", jsonl(f"{'-'.join(abstracts)}.jsonl", rows))
        return cli("extract", "--tagger", "labels")

    return run


@pytest.fixture
def extracted(extract):
    extract(**ABSTRACTS)


@pytest.fixture
def cells(workspace):
    """What the records of each abstract have in these columns."""

    def read(*columns):
        rows = workspace.db.execute(f"select document, {', '.join(columns)} from records")
        return {row[0]: row[1] if len(columns) == 1 else row[1:] for row in rows}

    return read
