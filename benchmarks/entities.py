"""Times entity search on a made-up corpus: python -m benchmarks.entities [--abstracts N]

Names are drawn by Zipf's law, so the commonest is in most abstracts, and the commonest 4,000 form synonym groups.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from extraction.entities import Entity
from workbench.site.app import create_app
from workbench.store.database import transaction
from workbench.store.entities import STORED, publish_entities, replace_entities
from workbench.store.synonyms import Group, Member, replace_groups
from workbench.store.users import add_user
from workbench.workspace import Workspace

NAMES_AN_ABSTRACT = 17
PASSWORD = "a password for timing"


def fill(workspace: Workspace, abstracts: int) -> int:
    """Stages the mentions directly, which is quicker than extracting them. Returns how many there are."""
    db, labels, names = workspace.db, workspace.guidelines.ontology.names, abstracts * 3 // 2
    keys = range(1, names + 1)
    db.conn.executemany(
        "insert into documents (key, id, text, source, imported_at) values (?1, ?1, ?2, '', '')",
        ((key, "Some text. " * 10) for key in range(1, abstracts + 1)),
    )
    rows = ((key, labels[key % len(labels)], f"n{key}") for key in keys)
    db.conn.executemany("insert into entity_names (key, label, identity) values (?, ?, ?)", rows)
    db.execute("insert into entity_spellings select key, key, identity, identity, 0, 1, 0, 4 from entity_names")
    drawn = (names ** np.random.default_rng(0).random((abstracts, NAMES_AN_ABSTRACT))).astype(int)
    mentions = 0
    for document, row in enumerate(drawn, 1):
        numbers = [(document, key, key) for key in set(row.tolist())]
        db.execute("insert into entity_changes values (?, ?)", (document, np.array(numbers, STORED).tobytes()))
        mentions += len(numbers)
    pairs = [(key, key + len(labels)) for key in range(10, 4010) if key // len(labels) % 2]
    members = [tuple(Member(f"n{key}", f"n{key}", 1, False) for key in pair) for pair in pairs]
    replace_groups(db, [Group(labels[a % len(labels)], f"n{a}", m) for (a, _), m in zip(pairs, members, strict=True)])
    db.execute(
        "insert into extractions (number, tagger, filter, started_at, finished_at) values (1, '', '', ?1, ?1)",
        ("2000-01-01",),
    )
    return mentions


def timed(what: str, work: Callable[[], object], target: str = "") -> None:
    wall, cpu = time.perf_counter(), time.process_time()
    work()
    print(f"{what}: {time.perf_counter() - wall:.2f} s, {time.process_time() - cpu:.2f} CPU s in this process{target}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--abstracts", type=int, default=650_000)
    abstracts = parser.parse_args().abstracts
    with tempfile.TemporaryDirectory() as folder:
        workspace = Workspace.create(Path(folder, "workspace"), "inorganic", "fast")
        db, label = workspace.db, workspace.guidelines.ontology.names[0]
        with transaction(db):
            print(f"{abstracts:,} abstracts, {fill(workspace, abstracts):,} mentions")
            timed("finishing the first run", lambda: publish_entities(db))
            names = {key: [f"n{7 * key * n}" for n in range(1, NAMES_AN_ABSTRACT)] for key in range(1, 1001)}
            batch = {key: [Entity(label, name, name, 0, 4) for name in theirs] for key, theirs in names.items()}
            timed("storing 1,000 abstracts", lambda: replace_entities(db, batch))
            timed("finishing that run", lambda: publish_entities(db))
        add_user(db, "operator", PASSWORD)
        client = create_app(workspace.root, WTF_CSRF_ENABLED=False).test_client()
        client.post("/sign-in", data={"name": "operator", "password": PASSWORD})
        client.get("/entities/suggestions")

        def get(address: str) -> None:
            assert client.get(f"/entities/{address}").status_code == 200

        for address in ("", "?with=n1", "?with=n2&with=n20&without=n3", f"?with={label}:*&page=999", "suggestions?q=n"):
            timed(f"/entities/{address}", lambda address=address: get(address), " (target 1 s)")
        command = [sys.executable, "-m", "workbench", "-w", workspace.root, "entities", "n1", "--without", "n3"]
        timed("the command, with its start", lambda: subprocess.run(command, check=True, capture_output=True))
        workspace.close()


if __name__ == "__main__":
    main()
