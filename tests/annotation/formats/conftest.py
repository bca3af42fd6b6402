import json

import pytest

from annotation.formats import read_label_files


@pytest.fixture
def read(tmp_path, polymer):
    """Reads a file's content, or rows as JSONL, under a name that gives no hint of the format."""

    def read(content, **options):
        if isinstance(content, list):
            content = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in content)
        path = tmp_path / "labels.dat"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_label_files([path], polymer.ontology, **options)

    return read


@pytest.fixture
def quoted():
    """What each annotator marked in a text, as (words, label) pairs."""

    def quoted(labelled):
        return {
            one.annotator: [(labelled.text[span.start : span.end], span.label) for span in one.spans]
            for one in labelled.annotations
        }

    return quoted
