"""The agreement report in a terminal."""

from typing import Literal

import click

from workbench.cli.common import json_option, open_workspace, print_json


@click.command()
@click.option("--round", type=int, metavar="N", help="Only this round's work, even where it was relabelled since.")
@click.option(
    "--tokens",
    type=click.Choice(["words", "whitespace"]),
    default="words",
    show_default=True,
    help="What kappa counts: words and punctuation marks, or whatever stands between spaces.",
)
@json_option
def agreement(round: int | None, tokens: Literal["words", "whitespace"], as_json: bool) -> None:
    """Report how far the annotators agree, and what to fix first."""
    from workbench.agreement.exports import report_json
    from workbench.agreement.report import agreement_report

    workspace = open_workspace()
    report = agreement_report(workspace, round, tokens)
    if as_json:
        print_json(report_json(report, workspace.db))
    else:
        click.echo(report.summary)


COMMANDS = [agreement]
