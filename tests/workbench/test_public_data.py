import hashlib
import shlex
import threading
from dataclasses import replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from workbench.public_data import POLYMER_ABSTRACTS, POLYMER_NAMES, PUBLIC_SETS
from workbench.store.splits import stored_splits


@pytest.fixture
def served(tmp_path, monkeypatch):
    """The folder of a local server that holds small stand-ins for the abstracts, with their hashes pinned."""
    folder = tmp_path / "server" / POLYMER_ABSTRACTS.repository / POLYMER_ABSTRACTS.commit / "data/PolymerAbstracts"
    folder.mkdir(parents=True)
    files = []
    for file in POLYMER_ABSTRACTS.files:
        content = f'{{"words": ["PLA", "{file.name}"], "ner": ["POLYMER", "O"]}}\n'.encode()
        (folder / file.name).write_bytes(content)
        files.append(replace(file, sha256=hashlib.sha256(content).hexdigest()))
    monkeypatch.setitem(PUBLIC_SETS, POLYMER_ABSTRACTS.name, replace(POLYMER_ABSTRACTS, files=tuple(files)))
    return folder


@pytest.fixture
def get(cli, served, tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path / "server")) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield partial(cli, "data", "get", "polymer-abstracts", "--mirror", f"http://127.0.0.1:{server.server_port}")
        server.shutdown()


def saved(workspace):
    return sorted(path.name for path in (workspace.root / "data/polymer-abstracts").iterdir())


def test_the_licence_is_shown_and_the_next_commands_work(cli, get, workspace):
    output = get().stdout
    assert "non-commercial" in output
    assert "Shetty et al." in output
    for line in output.split("Next:")[1].strip().splitlines():
        cli(*shlex.split(line)[3:])
    assert list(stored_splits(workspace.db).values()) == ["train", "dev", "test"]


def test_a_wrong_file_is_not_saved(get, served, workspace):
    (served / "dev.json").write_text("<html>Sign in</html>")
    assert "dev.json is not the published file" in get(fails=True).output
    assert saved(workspace) == ["TERMS.txt", "train.json"]


def test_a_second_run_fetches_only_what_is_missing(get, served, workspace):
    (served / "test.json").rename(served / "later")
    assert "404" in get(fails=True).output
    (served / "later").rename(served / "test.json")
    (served / "train.json").unlink()
    get()
    assert saved(workspace) == ["TERMS.txt", "dev.json", "test.json", "train.json"]


def test_a_file_that_the_user_changed_is_kept(get, workspace):
    get()
    edited = workspace.root / "data/polymer-abstracts/dev.json"
    edited.write_text("mine")
    assert "differs from the published file" in get(fails=True).output
    assert edited.read_text() == "mine"


def test_the_pinned_hashes_are_those_of_the_originals(public_data):
    pinned = {file.name: file.sha256 for file in (*POLYMER_ABSTRACTS.files, *POLYMER_NAMES.files)}
    for name in (
        "polymer-abstracts/released/train.json",
        "polymer-abstracts/released/dev.json",
        "polymer-names/normalized_polymer_dictionary.json",
    ):
        original = public_data / name
        assert hashlib.sha256(original.read_bytes()).hexdigest() == pinned[original.name]
