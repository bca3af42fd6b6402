"""Options for writing a table to a file or to standard output."""

import sys
from collections.abc import Callable, Iterable
from pathlib import Path

import click

from guidelines.errors import UserError
from workbench.cli.common import OutputPath

FORMATS = ("jsonl", "csv", "xlsx", "parquet")


def output_options(command: Callable[..., None]) -> Callable[..., None]:
    command = click.option("-o", "--output", type=OutputPath(), help="Standard output by default.")(command)
    described = "By default, as the file's name ends, or else jsonl."
    return click.option("--format", type=click.Choice(FORMATS), help=described)(command)


def write_output(format: str | None, output: Path | None, stream: Callable[[str], Iterable[bytes]]) -> None:
    """`stream` gives the bytes for a format."""
    from workbench.files import replacing

    ending = output.suffix.removeprefix(".").lower() if output else ""
    if not format and ending in ("xls", "tsv", "db", "sqlite", "sqlite3"):
        raise UserError(
            f"Records are written as {', '.join(FORMATS)}, not {ending}. For SQL, open workbench.db itself."
        )
    format = format or (ending if ending in FORMATS else "jsonl")
    if output and str(output) != "-":
        with replacing(output) as file:
            file.writelines(stream(format))
        return
    if format in ("xlsx", "parquet") and sys.stdout.buffer.isatty():
        raise UserError(f"A terminal cannot show {format}. Name a file with -o records.{format}.")
    sys.stdout.buffer.writelines(stream(format))
