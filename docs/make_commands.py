"""Writes commands.md from the commands' own help."""

from collections.abc import Iterator
from pathlib import Path

import click

from workbench.cli import main

PAGE = Path(__file__).with_name("commands.md")


def sections(command: click.Command, name: str, parent: click.Context | None = None) -> Iterator[str]:
    context = click.Context(command, parent, name, terminal_width=110)
    subcommands = command.commands if isinstance(command, click.Group) else {}
    if parent is None or not subcommands:
        yield f"## {context.command_path}\n\n```text\n{command.get_help(context)}\n```\n"
    for subname in sorted(subcommands):
        yield from sections(subcommands[subname], subname, context)


def reference() -> str:
    return "\n".join(["# Commands\n", *sections(main, "workbench")])


if __name__ == "__main__":
    PAGE.write_text(reference(), "utf-8")
