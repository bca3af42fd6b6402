"""Commands that correct, audit and release records."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

from workbench.cli.audits import audit, release
from workbench.cli.common import json_option, open_workspace, print_json
from workbench.cli.guidelines import author_option

if TYPE_CHECKING:
    from workbench.store.corrections import Action, Correction

top_option = click.option(
    "--top", type=click.IntRange(1, 10**9), default=20, show_default=True, help="How many to print."
)


def decision_options(command: Any) -> Any:
    for option in (
        author_option,
        click.option("--wrong-span", is_flag=True, help="Send the abstract to the next annotation round."),
        click.option("--note", default="", help="Why, for the history."),
        click.option("--of", metavar="MATERIAL", help="Whose record, where several materials share the value."),
        click.argument("start", type=click.IntRange(0, 10**9)),
        click.argument("document"),
    ):
        command = option(command)
    return command


@click.group()
def review() -> None:
    """Confirm, edit and reject records.

    A record is named by its document's id or DOI, and the START that `review show` and `review queue` print.
    """


@review.command()
@click.option("--property", default="", help="Only this property, by its standard name.")
@click.option("--refresh", is_flag=True, help="Look through the records again, as each extraction does.")
@top_option
@json_option
def queue(property: str, refresh: bool, top: int, as_json: bool) -> None:
    """List outliers, papers that contradict each other, and new readings of rejected values."""
    from workbench.cli.terminal import print_table
    from workbench.curation.doubts import find_doubts
    from workbench.curation.queue import open_doubts
    from workbench.curation.wording import RECORD_HEADINGS, record_cells, record_fields

    workspace = open_workspace()
    if refresh:
        click.echo(find_doubts(workspace), err=True)
    doubts = open_doubts(workspace.db, top, property=property)
    if as_json:
        print_json([record_fields(one.record) | {"kind": one.kind, "reason": one.reason} for one in doubts])
    elif doubts:
        print_table((*RECORD_HEADINGS, "Why"), ((*record_cells(one.record), one.reason) for one in doubts))
    else:
        click.echo("Nothing is waiting for a look.")


@review.command()
@click.argument("document")
@json_option
def show(document: str, as_json: bool) -> None:
    """Print a paper's records with their sentences."""
    from workbench.cli.terminal import print_table
    from workbench.curation.deciding import records_of_paper
    from workbench.curation.wording import RECORD_HEADINGS, record_cells, record_fields

    records = records_of_paper(open_workspace().db, document)
    if as_json:
        print_json([record_fields(record) for record in records])
    elif records:
        rows = ((*record_cells(record), record["review"], record["sentence"]) for record in records)
        print_table((*RECORD_HEADINGS, "Review", "Sentence"), rows)
    else:
        click.echo(f"{document} has no records.")


@review.command()
@decision_options
def confirm(**given: Any) -> None:
    """Keep a record as it is, whatever later extractions find."""
    _decide("confirmed", **given)


@review.command()
@decision_options
def reject(**given: Any) -> None:
    """Take a record out, now and whenever a later extraction finds it again."""
    _decide("rejected", **given)


@review.command()
@decision_options
@click.option("--material", help="As the paper writes it.")
@click.option("--standard-name", help="By default, what the tables make of the material.")
@click.option("--property", help="Any of its names.")
@click.option("--value", help="Such as '105 ± 2', '3 to 5 GPa' or 'above 300'.")
@click.option("--unit", help="Of the value; it is converted to the property's own.")
@click.option("--composition", type=click.Choice(["neat", "blend", "composite"]))
@click.option("--components", help="The other materials, such as '5 wt% SiO2; PCL'.")
@click.option("--conditions", help="Such as '25 °C; 1 kHz'.")
def edit(**given: Any) -> None:
    """Change parts of a record, and keep it so."""
    from workbench.curation.edits import EDITABLE

    _decide("edited", edit={name: given.pop(name) for name in EDITABLE}, **given)


def _decide(action: "Action", document: str, start: int, of: str | None, author: str, **details: Any) -> None:
    from workbench.curation.deciding import decide, named_record, record_stamp
    from workbench.curation.wording import outcome

    workspace = open_workspace()
    record = named_record(workspace.db, document, start, of)
    correction = decide(workspace, record["document"], start, record_stamp(record), action, author, **details)
    click.echo(f"Decision {correction.key}. {outcome(workspace.db, correction)}")


@review.command("undo")
@click.argument("decision", type=click.IntRange(1, 10**9))
@author_option
def undo_command(decision: int, author: str) -> None:
    """Take back a decision, by its number in the history."""
    from workbench.curation.deciding import undo

    click.echo(undo(open_workspace(), decision, author))


@review.command()
@top_option
@json_option
def history(top: int, as_json: bool) -> None:
    """List the decisions, the newest first."""
    from workbench.cli.terminal import print_table
    from workbench.curation.wording import changed_parts, changes_in_words, in_words, state
    from workbench.store.corrections import latest_corrections

    corrections = latest_corrections(open_workspace().db, top)
    if as_json:
        print_json(
            [_as_json(one) | {"record": in_words(one.seen), "changes": changed_parts(one)} for one in corrections]
        )
    elif corrections:
        print_table(
            ("Decision", "When", "Who", "Did", "Document", "Record", "Changes", "Note", "State"),
            (
                (
                    one.key,
                    one.created_at,
                    one.curator,
                    one.action,
                    one.id,
                    in_words(one.seen),
                    changes_in_words(one),
                    one.note,
                    state(one),
                )
                for one in corrections
            ),
        )
    else:
        click.echo("No decision has been made yet.")


def _as_json(correction: "Correction") -> dict[str, Any]:
    fields = {name: cell for name, cell in asdict(correction).items() if name not in ("seen", "kept", "key", "id")}
    return {"decision": correction.key} | fields | {"document": correction.id}


COMMANDS: list[click.Command] = [review, audit, release]
