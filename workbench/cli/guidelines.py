"""Commands for the guidelines: their draft, their versions, and relabelling after a change."""

import getpass

import click

from workbench.cli.common import json_option, open_workspace, print_json

DRAFTED = "It is in the draft. `workbench guidelines diff` shows it, and `workbench guidelines publish` publishes it."
author_option = click.option(
    "--by", "author", metavar="NAME", default=getpass.getuser, help="Your name, for the history; your login by default."
)
number_argument = click.argument("number", type=int, required=False)


@click.group()
def guidelines() -> None:
    """Change the guidelines and their labels, publish versions, and have abstracts relabelled."""


@guidelines.command()
@json_option
def history(as_json: bool) -> None:
    """List the versions."""
    from workbench.cli.terminal import print_table
    from workbench.guidelines.versions import version_history

    fields = ("number", "stamp", "created_at", "author", "note")
    rows = [
        {field: getattr(version, field) for field in fields} | {"documents": documents}
        for version, documents in version_history(open_workspace())
    ]
    if as_json:
        print_json(rows)
    else:
        print_table(["Version", "Stamp", "Date", "By", "Why", "Abstracts"], (list(row.values()) for row in rows))


@guidelines.command()
@number_argument
def show(number: int | None) -> None:
    """Print the text of version NUMBER, or of the current one."""
    from workbench.guidelines.versions import numbered_version

    click.echo(numbered_version(open_workspace(), number).content.text, nl=False)


@guidelines.command()
@author_option
def edit(author: str) -> None:
    """Open the draft's text in your editor."""
    from workbench.guidelines.drafts import Clash, current_draft, save_text

    workspace = open_workspace()
    draft = current_draft(workspace)
    text: str | None = draft.content.text
    while text := click.edit(text, extension=".md"):
        try:
            save_text(workspace, text, draft.key, author)
        except Clash as clash:
            click.pause(f"{clash} Press a key to go back to the editor.", err=True)
            draft, text = clash.draft, clash.text
        else:
            click.echo(DRAFTED)
            return
    click.echo("Nothing was saved.")


@guidelines.command("add-label")
@click.argument("name")
@click.option("--role", default="other", show_default=True, help="Its part in a record, such as material or property.")
@click.option("--description", default="", help="What it covers, in a line.")
@author_option
def add(name: str, role: str, description: str, author: str) -> None:
    """Add a label to the draft."""
    from workbench.guidelines.labels import add_label

    add_label(open_workspace(), author, name, role=role, description=description)
    click.echo(DRAFTED)


@guidelines.command("rename-label")
@click.argument("old")
@click.argument("new")
@author_option
def rename(old: str, new: str, author: str) -> None:
    """Rename a label in the draft. All work is kept."""
    from workbench.guidelines.labels import edit_label

    edit_label(open_workspace(), author, old, name=new)
    click.echo(DRAFTED)


@guidelines.command("merge-label")
@click.argument("label")
@click.argument("into")
@author_option
def merge(label: str, into: str, author: str) -> None:
    """Merge LABEL into another in the draft. All work is kept."""
    from workbench.guidelines.labels import merge_labels

    merge_labels(open_workspace(), author, label, into)
    click.echo(DRAFTED)


@guidelines.command()
@number_argument
def diff(number: int | None) -> None:
    """Show what the draft changes, or what version NUMBER changed."""
    from workbench.guidelines.differences import label_changes, text_changes
    from workbench.guidelines.drafts import current_draft
    from workbench.guidelines.versions import numbered_version, previous_content

    workspace = open_workspace()
    version = numbered_version(workspace, number)
    if number is None:
        old, new = version.content, current_draft(workspace).content
    else:
        old, new = previous_content(workspace, version), version.content
    lines = list(label_changes(old.ontology, new.ontology))
    for hunk in text_changes(old.text, new.text):
        lines.append(f"@@ {hunk.heading}")
        lines += [line.sign + "".join(words for words, _ in line.pieces) for line in hunk.lines]
    click.echo("\n".join(lines) or "Nothing differs.")


@guidelines.command()
@author_option
def discard(author: str) -> None:
    """Make the draft the same as the current version again."""
    from workbench.guidelines.drafts import current_draft, discard_draft

    workspace = open_workspace()
    discard_draft(workspace, current_draft(workspace).key, author)
    click.echo("The draft is discarded. The site's review page can undo that.")


@guidelines.command("publish")
@click.option("--note", default="", help="Why, for the history.")
@author_option
def publish_draft(note: str, author: str) -> None:
    """Make the draft the current version, and show it in Label Studio."""
    from guidelines.errors import UserError
    from workbench.cli.terminal import terminal_progress
    from workbench.guidelines.affected import affected_by_version
    from workbench.guidelines.drafts import current_draft
    from workbench.guidelines.publishing import deliver, publish

    workspace = open_workspace()
    version = publish(workspace, current_draft(workspace).key, author, note)
    click.echo(f"Version {version.number} is published.")
    try:
        with terminal_progress() as progress:
            click.echo(deliver(workspace, progress))
    except UserError as error:
        click.echo(str(error), err=True)
    if count := len(affected_by_version(workspace, version).chosen()):
        click.echo(f"Earlier abstracts that it affects: {count:,}. See `workbench guidelines affected`.")


@guidelines.command()
@number_argument
@click.option("--cause", "ids", metavar="ID", multiple=True, help="Choose by this cause, not by the likely ones.")
@click.option("--words", default="", help="Only abstracts that have these words.")
@click.option("--relabel", is_flag=True, help="Send them to the annotators, pre-filled with their labels.")
@json_option
def affected(number: int | None, ids: tuple[str, ...], words: str, relabel: bool, as_json: bool) -> None:
    """List the abstracts that version NUMBER, or the current one, affects and that nobody has relabelled since."""
    from workbench.cli.terminal import print_table, terminal_progress
    from workbench.guidelines.affected import affected_by_version
    from workbench.guidelines.publishing import deliver
    from workbench.guidelines.versions import numbered_version

    workspace = open_workspace()
    found = affected_by_version(workspace, numbered_version(workspace, number))
    if unknown := set(ids) - {cause.id for cause in found.places}:
        raise click.ClickException(f"There is no cause {min(unknown)}. Leave out --cause to see them all.")
    keys, ticked = found.chosen(ids or None, words), found.ticked(ids or None)
    documents = [found.abstracts[key].id for key in keys]
    causes = [
        {"id": cause.id, "cause": cause.title, "documents": len(places), "chosen": cause in ticked}
        for cause, places in found.places.items()
    ]
    with terminal_progress() as progress:
        outcome = deliver(workspace, progress, keys) if relabel and keys else None
    if as_json:
        print_json({"causes": causes, "documents": documents, "sent": bool(outcome)})
        return
    if causes:
        print_table(["ID", "Cause", "Abstracts", "Chosen"], (list(cause.values()) for cause in causes))
    click.echo("\n".join([f"Chosen abstracts: {len(keys):,}", *documents]))
    if keys:
        click.echo(outcome or "Add --relabel to send them to the annotators.")


COMMANDS: list[click.Command] = [guidelines]
