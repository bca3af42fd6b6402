"""Named, frozen copies of the records, with their audit and their origin."""

import json
import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict
from importlib.metadata import version
from typing import IO, Any

from sqlite_utils import Database

from annotation.progress import Progress
from guidelines.errors import UserError
from workbench.curation.audits import audit_report
from workbench.records.export import STREAMS, record_columns
from workbench.search.origins import Origins
from workbench.store.audits import Audit, all_audits, audit_items, numbered_audit
from workbench.store.corrections import standing_counts
from workbench.store.database import now, transaction
from workbench.store.extractions import last_run
from workbench.store.models import find_model
from workbench.store.record_index import indexed_records
from workbench.store.records import count_records
from workbench.workspace import Workspace

PUBLISHERS_TEXT = "sentence"
_NAME = re.compile(r"[^\W_][\w.\- ]{0,59}(?<![. ])")
_STEP = 5000

Manifest = dict[str, Any]


def check_release(db: Database, name: str, audit: int | None) -> None:
    if not _NAME.fullmatch(name):
        raise UserError(
            "A release's name becomes a file's, so it must start with a letter or digit and may hold up to 60 of "
            "them, with spaces, points and hyphens between, such as 2026.1."
        )
    if db.execute("select 1 from releases where name = ?", (name,)).fetchone():
        raise UserError(f"There is a release {name} already, and a release never changes. Choose another name.")
    if not db.execute("select 1 from published").fetchone():
        raise UserError("There are no records to release. Make them with `workbench extract`.")
    if audit is not None and numbered_audit(db, audit) not in judged_audits(db):
        raise UserError(f"No item of audit {audit} has been judged right or wrong, so it has measured nothing yet.")


def make_release(
    workspace: Workspace, progress: Progress, name: str, curator: str, note: str = "", audit: int | None = None
) -> str:
    """Without a number, the audit is the first of `judged_audits`."""
    db = workspace.db
    check_release(db, name, audit)
    # The records, the audit and the origin are of one moment, yet others may go on writing.
    with indexed_records(db):
        chosen = numbered_audit(db, audit) if audit else next(iter(judged_audits(db)), None)
        progress.stage("Freezing the records", total := count_records(db))
        columns, sources = record_columns(db), Counter[str]()
        frozen = b"".join(STREAMS["parquet"](columns, _counted(db, sources, progress)))
        report = chosen and audit_report(db, chosen)
        manifest = {
            "name": name,
            "note": note,
            "made_by": curator,
            "made_at": now(),
            "records": total,
            "columns": columns,
            "origin": _origin(workspace, sources),
            "audit": report and asdict(report),
        }
    with transaction(db):
        check_release(db, name, audit)
        db.execute("insert into releases values (null, ?, ?, ?)", (name, json.dumps(manifest), frozen))
    audited = f"audit {report.number}" if report else "no audit, so with no measured error rate"
    return "\n".join([f"Released {total:,} records as {name}, with {audited}.", *(report.caveats if report else ())])


def all_releases(db: Database) -> list[Manifest]:
    """The newest first."""
    return [json.loads(manifest) for (manifest,) in db.execute("select manifest from releases order by number desc")]


def named_release(db: Database, name: str) -> Manifest:
    if row := db.execute("select manifest from releases where name = ?", (name,)).fetchone():
        return dict(json.loads(row[0]))
    names = ", ".join(release["name"] for release in all_releases(db))
    raise UserError(f"There is no release {name}. " + (f"There are: {names}." if names else "None has been made yet."))


def export_release(db: Database, release: Manifest, format: str, sentences: bool) -> Iterator[bytes]:
    import pyarrow.parquet

    columns = {name: kind for name, kind in release["columns"].items() if sentences or name != PUBLISHERS_TEXT}
    (frozen,) = db.execute("select records from releases where name = ?", (release["name"],)).fetchone()
    batches = pyarrow.parquet.ParquetFile(pyarrow.BufferReader(frozen)).iter_batches(_STEP, columns=list(columns))
    return STREAMS[format](columns, (row for batch in batches for row in batch.to_pylist()))


def write_bundle(db: Database, release: Manifest, format: str, sentences: bool, file: IO[bytes]) -> None:
    """A zip file of the records and of `release.json`, which holds their audit and origin."""
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as bundle:
        with bundle.open(f"records.{format}", "w", force_zip64=True) as records:
            records.writelines(export_release(db, release, format, sentences))
        bundle.writestr("release.json", json.dumps(described(release) | {"sentences": sentences}, indent=2))


def described(release: Manifest) -> Manifest:
    return {name: value for name, value in release.items() if name != "columns"}


def _counted(db: Database, sources: Counter[str], progress: Progress) -> Iterator[dict[str, Any]]:
    for number, row in enumerate(db.query("select * from records"), 1):
        sources[row["model"]] += 1
        if number % _STEP == 0:
            progress.advance(_STEP)
        yield row


def judged_audits(db: Database) -> list[Audit]:
    """Those that have measured something: the newest first, and those of one property last."""
    audits = sorted(all_audits(db), key=lambda audit: audit.property is not None)
    return [one for one in audits if any(item.verdict in ("right", "wrong") for item in audit_items(db, one.number))]


def _origin(workspace: Workspace, sources: Counter[str]) -> dict[str, Any]:
    db, run = workspace.db, last_run(workspace.db) or {}
    return {
        "workbench": version("materials-workbench"),
        "ontology": workspace.guidelines.ontology.name,
        "guideline_version": workspace.guidelines.version,
        "extraction": {name: run.get(name) for name in ("number", "tagger", "filter", "finished_at")},
        "abstracts": db.execute("select count(*) from corpus").fetchone()[0],
        "sources": [{"name": name, "records": count} | _model(db, name) for name, count in sources.most_common()],
        "decisions": {action: standing_counts(db)[action] for action in ("confirmed", "edited", "rejected")},
    }


def _model(db: Database, name: str) -> dict[str, Any]:
    """Nothing for labels and dictionaries."""
    if not (model := find_model(db, name)):
        return {}
    facts = model.card.model_dump(mode="json", include={"data": True, "validation": {"f1", "documents"}})
    return {"made_at": model.created_at, "round": Origins(db).of({"model": name}).round} | facts
