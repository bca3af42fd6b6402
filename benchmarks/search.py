"""Times search and plot pages on a million records: python -m benchmarks.search DATA

The records are those of the labelled training abstracts, copied with other values, years and materials, so they keep
the real skew of properties and classes. Each request is drawn at random from the workspace and made once.
"""

import argparse
import json
import multiprocessing
import random
import re
import statistics
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing
from multiprocessing.synchronize import Event
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from annotation.progress import SILENT
from benchmarks.corpora import mixed_abstracts
from workbench.labels.importing import import_labels
from workbench.plots.presets import load_presets
from workbench.records.extract import extract_records
from workbench.secrets import new_password
from workbench.site.app import create_app
from workbench.store.database import now, transaction
from workbench.store.records import ROW_FIELDS, count_records, publish, replace_records
from workbench.store.users import add_user
from workbench.workspace import Workspace

TARGET_MS = 300
WRITTEN_EACH_SECOND = 2000
BATCH = 128
YEARS = range(1980, 2026)
OTHER_UNITS = {"degC": "K", "MPa": "GPa", "S/cm": "mS/cm", "g/mol": "kDa"}


def build(folder: Path, data: Path, records: int) -> None:
    with closing(Workspace.create(folder, encoder="fast")) as workspace:
        import_labels(workspace, [data / "polymer-abstracts" / "train.jsonl"])
        run, db, chance = 2, workspace.db, random.Random(0)
        written = extract_records(workspace, SILENT, "labels", workers=1).records
        originals = defaultdict(list)
        for row in db.query("select published.*, text from published join documents on documents.key = document"):
            originals[row["text"]].append(row)
        texts = list(originals)
        # A sentence from elsewhere gives the abstracts a vocabulary of real size.
        elsewhere = [text[:250] for text in mixed_abstracts(data)]
        weights = [1.09**step for step in range(len(YEARS))]
        with transaction(db):
            while written < records:
                batch = {}
                for text in chance.choices(texts, k=5000)[: (records - written) // 3 + 1]:
                    key = db.execute(
                        """insert into documents (id, doi, year, text, source, imported_at)
                        values (?1, ?1, ?2, ?3, 'benchmark', ?4)""",
                        (
                            f"10.0/{written}",
                            *chance.choices(YEARS, weights),
                            f"{text} {chance.choice(elsewhere)}",
                            now(),
                        ),
                    ).lastrowid
                    serial = int(10 ** chance.uniform(0, 4))
                    batch[key] = [_varied(row, serial, chance) for row in originals[text]]
                    written += len(batch[key])
                replace_records(db, run, batch)
            db.execute(
                "insert into extractions (number, tagger, filter, started_at, finished_at) "
                "values (?1, 'labels', 'none', ?2, ?2)",
                (run, now()),
            )
            started = time.process_time()
            publish(db, run)
            print(f"Publishing {written:,} new records took {time.process_time() - started:.1f} s of CPU.")


def _varied(original: dict[str, Any], serial: int, chance: random.Random) -> tuple[object, ...]:
    """Materials without a standard name get a long tail of names, and one property in twenty does."""
    factor = chance.lognormvariate(0, 0.3)
    row = original | {name: round(original[name] * factor, 12) for name in ("value", "low", "high") if original[name]}
    row["confidence"] = chance.betavariate(5, 1.5)
    if row["material"] and not row["material_normalized"]:
        row["material"] += f"-{serial}"
    if chance.random() < 0.05:
        row["property"] += f" {serial % 100}"
    return tuple(row[name] for name in ROW_FIELDS)


def requests(workspace: Workspace, chance: random.Random) -> Iterator[tuple[str, str]]:
    """Kinds of page and addresses. Terms come from a random record, so common ones come up most."""
    db, presets = workspace.db, load_presets(workspace.guidelines)
    (last,) = db.execute("select max(key) from published").fetchone()
    sample = """select published.*, text from published join documents on documents.key = document
        where published.key >= ? and material not null and value not null and flag is null
        order by published.key limit 20"""
    while True:
        if len(rows := list(db.query(sample, [chance.randrange(last)]))) < 2:
            continue
        row = rows[0]
        neighbour = next((other for other in rows if other["property"][:4] != row["property"][:4]), None)
        if not neighbour:
            continue
        words = chance.sample(re.findall(r"\b[a-z]{4,}\b", row["text"]), 2)
        phrase = chance.choice(re.findall(r"\b[a-z]{3,} [a-z]{4,}\b", row["text"]))
        narrowing: list[dict[str, Any]] = [
            {"material": row["material_normalized"] or row["material"]},
            {"polymer_class": row["polymer_class"] or "polyimide"},
            {"composition": row["composition"]},
            {"year_from": chance.choice(YEARS)},
            {"confidence": round(chance.random(), 2)},
            {"component": next((part["material"] for part in json.loads(row["components"])), "silica")},
            {"words": chance.choice([words[0], " ".join(words), " OR ".join(words), f"{words[0][:4]}* -{words[1]}"])},
            {"words": f'"{phrase}"'},
        ]
        filters = {name: value for one in chance.sample(narrowing, chance.randrange(4)) for name, value in one.items()}
        valued = filters | {"property": row["property"], "unit": row["unit"]}
        ranged = valued | {"min": row["value"], "unit": OTHER_UNITS.get(row["unit"], row["unit"])}
        preset = chance.choice(presets)
        against = {"against": neighbour["property"], "against_unit": neighbour["unit"]}
        for kind, path, arguments in (
            ("Search", "/records/", filters | {"sort": chance.choice(["", "newest", "confidence"])}),
            ("Search by value", "/records/", ranged | {"sort": chance.choice(["", "highest"])}),
            ("API, any page", "/api/records", filters | {"page": int(10 ** chance.uniform(0, 3))}),
            ("Material", "/records/material", {"name": row["material_normalized"] or row["material"]}),
            ("Property", "/records/property", {"name": row["property"]}),
            ("Evidence", f"/records/evidence/{row['document']}/{row['value_start']}", {}),
            ("Distribution", "/plots/distribution", valued),
            ("Pair", "/plots/pair", valued | against),
            ("By year", "/plots/years", chance.choice([valued, filters])),
            ("Records per property", "/plots/properties", filters),
            ("Preset", f"/plots/{preset.kind}", preset.settings),
        ):
            yield kind, f"{path}?{urlencode(arguments)}"


def write_like_a_run(folder: Path, stop: Event) -> None:
    """Replaces the records of one batch of abstracts after another, in a run that never finishes."""
    with closing(Workspace(folder)) as workspace:
        db, first = workspace.db, 0
        (run,) = db.execute("select run + 1 from published_run").fetchone()
        theirs = f"select document, {', '.join(ROW_FIELDS)} from published where document > ?1 and document <= ?1 + ?2"
        while not stop.is_set():
            started, batch = time.perf_counter(), defaultdict(list)
            for document, *row in db.execute(theirs, (first, BATCH)).fetchall():
                batch[document].append(tuple(row))
            with transaction(db):
                replace_records(db, run, batch)
            first = first + BATCH if batch or first < 1000 else 0
            stop.wait(sum(map(len, batch.values())) / WRITTEN_EACH_SECOND - (time.perf_counter() - started))


def measure(folder: Path, count: int, seed: int, clock: Callable[[], float]) -> None:
    workspace, name, password = Workspace(folder), f"benchmark-{time.time_ns()}", new_password()
    add_user(workspace.db, name, password)
    site = create_app(folder, WTF_CSRF_ENABLED=False).test_client()
    site.post("/sign-in", data={"name": name, "password": password})

    def milliseconds(address: str) -> float:
        started = clock()
        if (status := site.get(address).status_code) != 200:
            raise SystemExit(f"{address} answered {status}")
        return 1000 * (clock() - started)

    print(f"{count_records(workspace.db):,} records. First request: {milliseconds('/records/?property=Tg'):.0f} ms.")
    addresses, spawning = requests(workspace, random.Random(seed)), multiprocessing.get_context("spawn")
    stop = spawning.Event()
    writer = spawning.Process(target=write_like_a_run, args=(folder, stop), daemon=True)
    for state in ("Idle", "While a run writes"):
        if state != "Idle":
            writer.start()
            time.sleep(5)
        timings = defaultdict(list)
        for _, (kind, address) in zip(range(count), addresses, strict=False):
            timings[kind].append((milliseconds(address), address))
        for _, (_, address) in zip(range(count // 20), addresses, strict=False):
            workspace.db.execute("update extracted set confidence = 1 where key = (select max(key) from published)")
            timings["Just after a change"].append((milliseconds(address), address))
        timings["All"] = [timing for theirs in timings.values() for timing in theirs]
        print(f"\n{state:22} median    p95   most (ms; the target is {TARGET_MS} at p95)")
        for kind, theirs in timings.items():
            times = [taken for taken, _ in theirs]
            p95 = statistics.quantiles(times, n=20, method="inclusive")[-1]
            print(f"{kind:22} {statistics.median(times):6.0f} {p95:6.0f} {max(times):6.0f}  {max(theirs)[1][:110]}")
    if not writer.is_alive():
        raise SystemExit("The writer stopped early.")
    stop.set()
    writer.join()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--records", type=int, default=1_000_000)
    parser.add_argument("--requests", type=int, default=440, help="while idle, and as many while a run writes")
    parser.add_argument("--seed", type=int, default=0, help="of the requests")
    parser.add_argument("--keep", type=Path, help="a folder for the made-up workspace, which is built only once")
    parser.add_argument("--cpu", action="store_true", help="CPU time rather than the clock, for a busy machine")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.keep or Path(scratch)
        if not (folder / "workbench.db").exists():
            build(folder, arguments.data, arguments.records)
        measure(folder, arguments.requests, arguments.seed, time.process_time if arguments.cpu else time.perf_counter)


if __name__ == "__main__":
    main()
