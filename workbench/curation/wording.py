"""Records, decisions, audits and releases in the words that the site and the terminal share."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from sqlite_utils import Database

from workbench.curation.edits import as_typed, differences
from workbench.curation.wrong_spans import open_reports
from workbench.search.wording import value_in_words
from workbench.store.abstract_words import unmarked
from workbench.store.corrections import Correction, Row, document_text, variants
from workbench.store.records import RECORD_FIELDS, decoded

RECORD_HEADINGS = ("Document", "Start", "Material", "Property", "Value")
PRECISION_HEADINGS = ("Property", "Precision", "95% interval", "Right", "Wrong", "Unsure", "Unanswered")


def record_cells(record: dict[str, Any]) -> tuple[object, ...]:
    material = record["material"] and unmarked(record["material"])
    return record["id"], record["value_start"], material, unmarked(record["property"]), value_in_words(record)


def record_fields(record: dict[str, Any]) -> dict[str, Any]:
    own = {name: record[name] for name in (*RECORD_FIELDS, "review") if not name.endswith(("_start", "_end"))}
    return {"document": record["id"], "start": record["value_start"]} | own


def record_lines(db: Database, record: dict[str, Any]) -> str:
    typed = as_typed(record)
    parts = {
        "Abstract": document_text(db, record["document"]),
        "Sentence": record["sentence"],
        "Material": typed.material + f" ({typed.standard_name})" * bool(typed.standard_name),
        "Sample": typed.composition + f" with {typed.components}" * bool(typed.components),
        "Property": typed.property,
        "Value": value_in_words(record) + f" at {typed.conditions}" * bool(typed.conditions),
    }
    return "\n".join(f"{name:>9}: {unmarked(text)}" for name, text in parts.items())


def in_words(row: Row) -> str:
    return unmarked(f"{row['property']} of {row['material'] or 'no named material'}: {value_in_words(row)}")


def changed_parts(correction: Correction) -> dict[str, tuple[str, str]]:
    kept = correction.kept
    return differences(as_typed(decoded(correction.seen)), asdict(as_typed(decoded(kept)))) if kept else {}


def changes_in_words(correction: Correction) -> str:
    changes = changed_parts(correction).items()
    return "; ".join(f"{name.replace('_', ' ')}: {old or 'none'} → {new or 'none'}" for name, (old, new) in changes)


def state(correction: Correction) -> str:
    if correction.undone_by:
        return f"undone by {correction.undone_by}"
    return "stands" if correction.stands else "replaced by a later decision"


def outcome(db: Database, correction: Correction) -> str:
    kept = correction.kept
    said = [f"{correction.action.capitalize()}: {in_words(kept or correction.seen)}."]
    if kept and kept["flag"]:
        said.append(f"It is flagged ({kept['flag']}), so plots and tables pass over it.")
    if correction.wrong_span:
        paper = variants(db, correction.document)[0]
        report = next((report for report in open_reports(db) if report.document == paper), None)
        if report is None:
            said.append("Its abstract is with the annotators already.")
        elif report.held_out:
            said.append("Its abstract is held out for scoring models, so it is not sent to annotators.")
        else:
            said.append("Its abstract goes to the next annotation round.")
    return " ".join(said)


def precision_rows(report: dict[str, Any]) -> Iterator[tuple[object, ...]]:
    for name, one in [("All sampled records", report["overall"]), *report["properties"].items()]:
        shares = ("–", "–") if one["precision"] is None else (f"{one['precision']:.1%}", _interval(one))
        yield (unmarked(name), *shares, one["right"], one["wrong"], one["unsure"], one["unanswered"])


def audited(release: dict[str, Any]) -> str:
    if not (report := release["audit"]):
        return "not audited"
    overall = report["overall"]
    return (
        f"{overall['precision']:.1%} ({_interval(overall)})"
        + f" for {report['property']}" * bool(report["property"])
        + ", measured on earlier records" * (not report["current"])
    )


def origin_lines(release: dict[str, Any]) -> list[tuple[str, str]]:
    origin, run = release["origin"], release["origin"]["extraction"]
    lines = {
        "Note": release["note"],
        "Made": f"{release['made_at'][:10]} by {release['made_by']}, with workbench {origin['workbench']}",
        "Records": f"{release['records']:,}, from a corpus of {origin['abstracts']:,} abstracts",
        "Precision": audited(release),
        "Extraction": f"{run['number']} of {run['finished_at'][:10]}, with {run['tagger']} and filter {run['filter']}",
        "Spans from": "; ".join(
            f"{source['name']} ({source['records']:,} records"
            + (f", trained after round {source['round']})" if source.get("round") else ")")
            for source in origin["sources"]
        ),
        "Guidelines": f"{origin['ontology']}, version {origin['guideline_version']}",
        "Decisions": ", ".join(f"{count:,} {action}" for action, count in origin["decisions"].items()),
    }
    return [(heading, text) for heading, text in lines.items() if text]


def _interval(precision: dict[str, Any]) -> str:
    return f"{precision['low']:.1%} to {precision['high']:.1%}"
