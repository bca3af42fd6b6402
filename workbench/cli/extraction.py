"""Commands that make records, and show what each run changed."""

import json
from dataclasses import asdict
from itertools import islice

import click

from workbench.cli.common import json_option, open_workspace, print_json
from workbench.records.filters import FILTER_NAMES

CHANGES_SHOWN = 20


@click.command()
@click.option(
    "--tagger",
    type=click.Choice(["labels", "dictionary", "model"]),
    help="Use only this. By default: a document's labels, else the current model, else the dictionaries.",
)
@click.option("--model", metavar="NAME", help="A model to use in place of the current one.")
@click.option(
    "--filter",
    type=click.Choice(FILTER_NAMES),
    help="Which abstracts to read. By default the setting extraction.filter, else `topic`.",
)
@click.option(
    "--screen", metavar="NAME", help="A `fast` model that picks the abstracts which the model reads, or none."
)
@click.option("--workers", type=click.IntRange(1, 512), metavar="N", help="Processes; one for each core by default.")
@click.option("--scheduler", metavar="ADDRESS", help="Read on a Dask cluster, such as tcp://node-1:8786.")
@json_option
def extract(
    tagger: str | None,
    model: str | None,
    filter: str | None,
    screen: str | None,
    workers: int | None,
    scheduler: str | None,
    as_json: bool,
) -> None:
    """Extract property records from the corpus into the database.

    Only what has changed is read again. After an interruption, the same command resumes.
    """
    from workbench.cli.terminal import terminal_progress
    from workbench.records.extract import extract_records

    with terminal_progress() as progress:
        run = extract_records(open_workspace(), progress, tagger, model, filter, screen, workers, scheduler)
    if as_json:
        print_json(asdict(run))
    else:
        click.echo(run.summary)


@click.group()
def runs() -> None:
    """List extraction runs, and show what changed between two."""


@runs.command("list")
@json_option
def list_runs(as_json: bool) -> None:
    """List the finished runs, newest first, with how many abstracts each stage dropped."""
    from workbench.cli.terminal import print_table
    from workbench.store.extractions import finished_runs

    found = [asdict(run) for run in finished_runs(open_workspace().db)]
    if as_json:
        print_json(found)
    elif not found:
        click.echo("There are no runs yet. Make one with `workbench extract`.")
    else:
        names = ("run", "tagger", "read", "filtered", "screened", "failed", "records", "added", "lost", "altered")
        rows = ([*(run[name] for name in names), run["finished_at"][:10]] for run in found)
        print_table([*map(str.capitalize, names), "Finished"], rows)


@runs.command()
@click.argument("earlier", type=click.IntRange(1), required=False)
@click.argument("later", type=click.IntRange(1), required=False)
@json_option
def changes(earlier: int | None, later: int | None, as_json: bool) -> None:
    """Show the records added, lost and altered between two runs: by default, the last two.

    With --json, it gives all of them.
    """
    from workbench.cli.terminal import print_table
    from workbench.records.changes import KINDS, changes_between

    db = open_workspace().db
    counts = dict.fromkeys(KINDS, 0)
    for change in changes_between(db, earlier, later):
        counts[change.kind] += 1
    named = ((db.table("documents").get(found.document)["id"], found) for found in changes_between(db, earlier, later))
    if as_json:
        # Written as it goes: a new model may change most of a million records.
        click.echo(json.dumps(counts).removesuffix("}") + ', "changes": [', nl=False)
        for number, (id, change) in enumerate(named):
            entry = {"document": id, "kind": change.kind, **change.as_json()}
            click.echo(("," if number else "") + "\n" + json.dumps(entry), nl=False)
        click.echo("]}")
        return
    rows = [
        (found.kind, id, found.record.material, found.record.property, found.record.value_text, "; ".join(found.told))
        for id, found in islice(named, CHANGES_SHOWN)
    ]
    if rows:
        print_table(["Change", "Document", "Material", "Property", "Value", "What was altered"], rows)
    rest = f" These are the first {CHANGES_SHOWN}; --json gives all." if sum(counts.values()) > len(rows) else ""
    click.echo(", ".join(f"{count:,} {kind}" for kind, count in counts.items()) + f".{rest}")


@runs.command()
def failures() -> None:
    """List the abstracts that extraction skipped, each with its error. Every run tries them again."""
    from workbench.cli.terminal import print_table
    from workbench.store import extractions

    if found := extractions.failures(open_workspace().db):
        print_table(["Document", "Error"], found)
    else:
        click.echo("No abstract was skipped.")


COMMANDS: list[click.Command] = [extract, runs]
