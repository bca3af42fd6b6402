"""Commands that look after a workspace."""

from dataclasses import asdict
from pathlib import Path

import click

from workbench.cli.common import EXISTING_FILE, OutputPath, json_option, open_workspace, print_json

MARKS = {"ok": "green", "note": "yellow", "fault": "red"}


@click.command()
@click.argument("destination", metavar="[FILE_OR_DIR]", type=OutputPath(dir_okay=True), default=".")
@json_option
def backup(destination: Path, as_json: bool) -> None:
    """Save the whole workspace as one zip file, also while it is in use.

    In a folder, by default the current one, the file is named after the workspace and the time.
    """
    from workbench.cli.terminal import terminal_progress
    from workbench.upkeep.backup import back_up

    with terminal_progress() as progress:
        made = back_up(open_workspace(), progress, destination)
    if as_json:
        print_json(asdict(made) | {"path": str(made.path)})
        return
    click.echo(f"Saved {made.files:,} files as {made.path} ({made.bytes / 2**20:,.1f} MB).")
    click.echo("It holds the workspace's keys. Keep it private, and on another disk.")
    for what in made.left_out:
        click.echo(f"Left out: {what}.")


@click.command()
@click.argument("file", type=EXISTING_FILE)
@click.argument("folder", metavar="[DIR]", type=click.Path(file_okay=False, path_type=Path), required=False)
@click.pass_obj
def restore(root: Path, file: Path, folder: Path | None) -> None:
    """Unpack a backup into DIR, or into the folder of -w. It must be new or empty."""
    from workbench.cli.terminal import terminal_progress
    from workbench.upkeep.restore import restore

    with terminal_progress() as progress:
        made_at = restore(file, folder or root, progress)
    click.echo(f"{(folder or root).resolve()} now holds the workspace as it was at {made_at}.")
    click.echo("Its users, passwords and tokens are those of that time too: see `workbench users list`.")


@click.command()
@json_option
@click.pass_context
def doctor(context: click.Context, as_json: bool) -> None:
    """Check the workspace, Label Studio, the encoder, the GPU and the extras, and say how to mend each.

    Exits with 1 if it finds a fault. A note is no fault.
    """
    from workbench.upkeep.doctor import examine

    findings = []
    for finding in examine(context.obj):
        findings.append(finding)
        if not as_json:
            mark = click.style(f"{finding.state:<5}", fg=MARKS[finding.state])
            text = "\n".join(filter(None, (finding.found, finding.mend))).replace("\n", "\n" + " " * 21)
            click.echo(f"{mark}  {finding.check:<12}  {text}")
    healthy = all(finding.state != "fault" for finding in findings)
    if as_json:
        print_json({"ok": healthy, "checks": [asdict(finding) for finding in findings]})
    context.exit(0 if healthy else 1)


COMMANDS: list[click.Command] = [backup, restore, doctor]
