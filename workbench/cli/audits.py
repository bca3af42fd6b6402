"""Commands that audit and release records."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from workbench.cli.common import json_option, open_workspace, print_json
from workbench.cli.guidelines import author_option
from workbench.cli.output import output_options, write_output

if TYPE_CHECKING:
    from workbench.store.audits import Verdict

KEYS: "dict[str, Verdict]" = {"y": "right", "n": "wrong", "s": "unsure"}
audit_option = click.option("--audit", "number", type=int, metavar="N", help="The newest by default.")


@click.group()
def audit() -> None:
    """Measure how many records are right, from a random sample."""


@audit.command()
@click.option("--size", type=int, default=200, show_default=True, help="How many records to draw.")
@click.option("--property", default="", help="Draw only from this property.")
@author_option
@json_option
def start(size: int, property: str, author: str, as_json: bool) -> None:
    """Draw a sample."""
    from workbench.curation.audits import start_audit

    drawn = start_audit(open_workspace(), author, size, property)
    if as_json:
        print_json({"audit": drawn.number, "size": drawn.size, "population": drawn.population})
    else:
        click.echo(
            f"Audit {drawn.number} holds {drawn.size:,} of {drawn.population:,} records. "
            "Judge them on the site's Review page, or with `workbench audit judge`."
        )


@audit.command()
@audit_option
@author_option
def judge(number: int | None, author: str) -> None:
    """Answer the unanswered items one by one. Stop at any time; each answer is saved."""
    from workbench.curation.audits import QUESTION, next_item
    from workbench.curation.wording import record_lines
    from workbench.store import audits as store

    db = open_workspace().db
    chosen = store.numbered_audit(db, number)
    click.echo(QUESTION)
    while item := next_item(store.audit_items(db, chosen.number)):
        click.echo(f"\nItem {item} of {chosen.size}\n{record_lines(db, store.sampled_record(db, chosen, item))}")
        key = click.prompt("Right? y yes, n no, s unsure, q stop", type=click.Choice([*KEYS, "q"]), show_choices=False)
        if key == "q":
            return
        store.add_verdict(db, chosen, item, KEYS[key], author)
    click.echo("Every item is answered. See `workbench audit report`.")


@audit.command()
@audit_option
@json_option
def items(number: int | None, as_json: bool) -> None:
    """List the sample with its verdicts."""
    from workbench.cli.terminal import print_table
    from workbench.curation.wording import RECORD_HEADINGS, record_cells, record_fields
    from workbench.store import audits as store

    db = open_workspace().db
    chosen = store.numbered_audit(db, number)
    found = [(one, store.sampled_record(db, chosen, one.item)) for one in store.audit_items(db, chosen.number)]
    if as_json:
        print_json([record_fields(record) | asdict(one) for one, record in found])
    else:
        rows = ((one.item, one.verdict, *record_cells(record)) for one, record in found)
        print_table(("Item", "Verdict", *RECORD_HEADINGS), rows)


@audit.command()
@click.argument("item", type=int)
@click.argument("verdict", type=click.Choice([*KEYS.values(), "none"]))
@audit_option
@author_option
def answer(item: int, verdict: Any, number: int | None, author: str) -> None:
    """Give or change one item's verdict; none withdraws it."""
    from workbench.store import audits as store

    db = open_workspace().db
    store.add_verdict(db, store.numbered_audit(db, number), item, None if verdict == "none" else verdict, author)


@audit.command()
@audit_option
@json_option
def report(number: int | None, as_json: bool) -> None:
    """Print precision for each property, with 95% Wilson intervals."""
    from workbench.curation.audits import audit_report
    from workbench.store.audits import numbered_audit

    db = open_workspace().db
    found = asdict(audit_report(db, numbered_audit(db, number)))
    if as_json:
        print_json(found)
    else:
        _print_report(found)


def _print_report(report: dict[str, Any]) -> None:
    from workbench.cli.terminal import print_table
    from workbench.curation.wording import PRECISION_HEADINGS, precision_rows

    click.echo(f"Audit {report['number']}, drawn from {report['population']:,} records on {report['drawn_at'][:10]}")
    print_table(PRECISION_HEADINGS, precision_rows(report))
    click.echo("".join(f"{caveat}\n" for caveat in report["caveats"]), nl=False)


@click.group()
def release() -> None:
    """Freeze the records under a name, with their audit and origin."""


@release.command()
@click.argument("name")
@click.option("--note", default="", help="What this release is.")
@click.option("--audit", type=int, metavar="N", help="By default, the newest that has verdicts.")
@author_option
def make(name: str, note: str, audit: int | None, author: str) -> None:
    """Make a release. Nothing changes it afterwards."""
    from workbench.cli.terminal import terminal_progress
    from workbench.curation.releases import make_release

    with terminal_progress() as progress:
        done = make_release(open_workspace(), progress, name, author, note, audit)
    click.echo(done)


@release.command("list")
@json_option
def list_releases(as_json: bool) -> None:
    """List the releases."""
    from workbench.cli.terminal import print_table
    from workbench.curation.releases import all_releases, described
    from workbench.curation.wording import audited

    found = all_releases(open_workspace().db)
    if as_json:
        print_json([described(one) for one in found])
    elif found:
        rows = ((one["name"], one["made_at"][:10], f"{one['records']:,}", audited(one)) for one in found)
        print_table(("Release", "Made", "Records", "Precision"), rows)
    else:
        click.echo("No release has been made yet.")


@release.command()
@click.argument("name")
@json_option
def show(name: str, as_json: bool) -> None:
    """Print a release's origin and audit."""
    from workbench.curation.releases import described, named_release
    from workbench.curation.wording import origin_lines

    found = named_release(open_workspace().db, name)
    if as_json:
        print_json(described(found))
        return
    click.echo("\n".join(f"{heading}: {text}" for heading, text in origin_lines(found)))
    if found["audit"]:
        _print_report(found["audit"])


@release.command()
@click.argument("name")
@output_options
@click.option("--sentences", is_flag=True, help="Include each record's sentence, which is its publisher's text.")
def export(name: str, format: str | None, output: Path | None, sentences: bool) -> None:
    """Write a release's records. A file named .zip also holds its audit and origin."""
    from workbench.curation.releases import export_release, named_release, write_bundle
    from workbench.files import replacing

    db = open_workspace().db
    found = named_release(db, name)
    if output and output.suffix.lower() == ".zip":
        with replacing(output) as file:
            write_bundle(db, found, format or "csv", sentences, file)
    else:
        write_output(format, output, lambda chosen: export_release(db, found, chosen, sentences))
