"""The documented limits, at their real sizes. The limit on uploads is in access/test_hosting.py."""

import gzip
import zipfile

from workbench.corpus.limits import DOCUMENT_CHARACTERS


def test_a_document_may_be_as_long_as_the_limit_and_no_longer(workspace, cli, jsonl):
    longest = ("Films swell. " * DOCUMENT_CHARACTERS)[: DOCUMENT_CHARACTERS - 1] + "."
    too_long = jsonl("long.jsonl", [{"text": f"{longest}.", "spans": []}])
    assert "longer than 200,000" in cli("import", too_long).output
    assert "the limit is 200,000" in cli("labels", "import", too_long, fails=True).output
    assert workspace.db["documents"].count == 0
    cli("labels", "import", jsonl("fits.jsonl", [{"text": longest, "spans": []}]))


def test_what_unpacks_without_end_is_refused(workspace, cli, tmp_path):
    (tmp_path / "rows.csv.gz").write_bytes(gzip.compress(b"abstract\n") + gzip.compress(b"a" * 2**24) * 100)
    assert "300 times" in cli("import", tmp_path / "rows.csv.gz", fails=True).output
    with zipfile.ZipFile(tmp_path / "model.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("tagger.safetensors", bytes(2**24))
    assert "300 times" in cli("models", "import", tmp_path / "model.zip", fails=True).output
