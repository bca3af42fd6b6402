"""The agreement report in a terminal."""

from pathlib import Path
from typing import TYPE_CHECKING, Literal

import click

from workbench.cli.common import OutputPath, json_option, open_workspace, print_json

if TYPE_CHECKING:
    from workbench.agreement.report import AgreementReport

NEW_FILE = OutputPath()
DISAGREEMENTS_SHOWN = 3


@click.command()
@click.option("--round", type=int, metavar="N", help="Only this round's work, even where it was relabelled since.")
@click.option(
    "--tokens",
    type=click.Choice(["words", "whitespace"]),
    default="words",
    show_default=True,
    help="What kappa counts: words and punctuation marks, or whatever stands between spaces.",
)
@click.option("--html", type=NEW_FILE, metavar="FILE", help="Also write the report as one page that stands alone.")
@click.option("--csv", type=NEW_FILE, metavar="FILE", help="Also write every figure as CSV.")
@json_option
def agreement(
    round: int | None, tokens: Literal["words", "whitespace"], html: Path | None, csv: Path | None, as_json: bool
) -> None:
    """Report how far the annotators agree, and what to fix first."""
    from workbench.agreement.exports import report_csv, report_json
    from workbench.agreement.page import report_html
    from workbench.agreement.report import agreement_report
    from workbench.files import write_whole

    workspace = open_workspace()
    report = agreement_report(workspace, round, tokens)
    if html:
        write_whole(html, report_html(workspace, report))
    if csv:
        write_whole(csv, report_csv(report, workspace.db))
    if as_json:
        print_json(report_json(report, workspace.db))
    else:
        _print_report(report)
    for path in filter(None, (html, csv)):
        click.echo(f"Wrote {path}", err=True)


def _print_report(report: "AgreementReport") -> None:
    from annotation.agreement.disagreements import Kind
    from workbench.agreement.report import figure
    from workbench.agreement.tables import tables
    from workbench.cli.terminal import print_table

    click.echo(report.summary)
    for table in tables(report).values():
        if not any(row.count for row in table.rows):
            continue
        click.echo()
        rows = [[row.name, row.count, *(figure(score.value) for score in row.scores.values())] for row in table.rows]
        if table.scope == "overall":
            intervals = [score.interval for score in report.overall.scores.values()]
            if any(intervals):
                rows.append(["95% interval", "", *(ends and " to ".join(map(figure, ends)) for ends in intervals)])
        print_table([table.title, table.counted.capitalize(), *table.headings.values()], rows)
        for reason in dict.fromkeys(score.undefined for row in table.rows for score in row.scores.values()):
            if reason:
                click.echo(f"– {reason}")
    if report.study.patterns:
        click.echo()
        print_table(
            ["Disagreement", "Labels", "Places", "Commonest wording"],
            [
                [kind, ", ".join(common.pattern.labels), common.places, common.wordings[0][0]]
                for kind in Kind
                for common in report.commonest(kind, DISAGREEMENTS_SHOWN)
            ],
        )


COMMANDS = [agreement]
