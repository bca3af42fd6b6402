"""Commands that predict properties from structures."""

from dataclasses import asdict
from pathlib import Path

import click

from guidelines.errors import UserError
from guidelines.extras import require
from workbench.cli.common import EXISTING_FILE, OutputPath, json_option, open_workspace, print_json
from workbench.cli.guidelines import author_option
from workbench.cli.output import output_options, write_output

predictor_option = click.option("--predictor", "number", type=int, metavar="N", help="The newest by default.")


@click.group()
def prediction() -> None:
    """Predict a polymer's properties from its repeat unit."""


@prediction.command()
@click.option("--property", default="", help="Only this property; all by default.")
@output_options
def table(property: str, format: str | None, output: Path | None) -> None:
    """Write a table for machine learning.

    It has a row for each neat polymer with a SMILES and each of its properties: the median, the spread, the count
    and the DOIs.
    """
    from workbench.prediction.table import COLUMNS, learning_table
    from workbench.records.export import STREAMS

    rows = learning_table(open_workspace(), property)
    if not rows:
        click.echo("No neat polymer with a SMILES has such a value. See `workbench prediction missing`.", err=True)
    write_output(format, output, lambda chosen: STREAMS[chosen](COLUMNS, rows))


@prediction.command()
@click.option("--property", default="", help="Count only records of this property.")
@click.option("--top", type=click.IntRange(min=1), default=20, show_default=True, help="How many to print.")
@json_option
def missing(property: str, top: int, as_json: bool) -> None:
    """List the most reported polymers that lack a SMILES."""
    from workbench.cli.terminal import print_table
    from workbench.prediction.table import lacking_smiles

    found = lacking_smiles(open_workspace(), top, property)
    if as_json:
        print_json([asdict(one) for one in found])
    elif found:
        print_table(("Polymer", "Papers", "Records"), ((one.polymer, one.papers, one.records) for one in found))
    else:
        click.echo("No reported polymer lacks a SMILES.")


@prediction.command("smiles")
@click.argument("polymer")
@click.argument("smiles", required=False)
@click.option("--none", is_flag=True, help="It has no single repeat unit, as a random copolymer has none.")
@click.option("--withdraw", is_flag=True, help="Take back what a curator gave.")
@author_option
def give(polymer: str, smiles: str | None, none: bool, withdraw: bool, author: str) -> None:
    """Give a polymer its repeat unit, with * at each end: '*CC(*)c1ccccc1'."""
    from workbench.prediction.table import give_smiles

    if bool(smiles) + none + withdraw != 1:
        raise UserError("Give one of a SMILES, --none and --withdraw.")
    click.echo(give_smiles(open_workspace(), polymer, None if withdraw else smiles or "", author))


@prediction.command()
@click.option("--property", default="", help="What to predict; from the records, glass transition temperature.")
@click.option("--csv", "file", type=EXISTING_FILE, help="Learn from this file, which has a SMILES column.")
@click.option("--column", default="", help="The file's column of values, if it has several.")
@click.option("--unit", default="", help="Their unit, if the file does not say it.")
@json_option
def train(property: str, file: Path | None, column: str, unit: str, as_json: bool) -> None:
    """Train a Gaussian process, and measure it on structures that it has not seen."""
    require("rdkit", "Training a predictor")
    from workbench.cli.terminal import terminal_progress
    from workbench.prediction.measurements import read_measurements
    from workbench.prediction.predictors import train_predictor
    from workbench.prediction.reports import summary
    from workbench.prediction.table import USUAL_PROPERTY, measurements_from_records
    from workbench.store.prediction import predictor_card

    workspace = open_workspace()
    if file:
        measurements = read_measurements(file.name, file.read_bytes(), column, property, unit)
    elif column or unit:
        raise UserError("--column and --unit describe a file. Name it with --csv, or leave them out.")
    else:
        measurements = measurements_from_records(workspace, property or USUAL_PROPERTY)
    with terminal_progress() as progress:
        card = predictor_card(workspace.db, train_predictor(workspace, progress, measurements))
    if as_json:
        print_json(card)
    else:
        click.echo(summary(card))


@prediction.command("list")
@json_option
def list_predictors(as_json: bool) -> None:
    """List the trained predictors."""
    from workbench.prediction.reports import summary
    from workbench.store.prediction import predictor_cards

    cards = predictor_cards(open_workspace().db)
    if as_json:
        print_json(cards)
    else:
        click.echo("\n".join(map(summary, cards)) or "No predictor has been trained yet.")


@prediction.command()
@predictor_option
@click.option("-o", "--output", type=OutputPath(), help="Write the plot as a web page that works offline.")
@json_option
def parity(number: int | None, output: Path | None, as_json: bool) -> None:
    """Compare each measured value with its prediction when it was held out."""
    from workbench.cli.terminal import print_table
    from workbench.files import replacing
    from workbench.prediction.reports import parity_page
    from workbench.search.wording import figure
    from workbench.store.prediction import predictor_card, predictor_points

    db = open_workspace().db
    card = predictor_card(db, number)
    points = predictor_points(db, card["number"])
    if output:
        with replacing(output) as file:
            file.write(parity_page(card, points).encode())
    if as_json:
        print_json(points)
    elif not output:
        rows = ((one["name"], *(figure(one[n], 4) for n in ("measured", "value", "low", "high"))) for one in points)
        print_table(("Polymer", "Measured", "Predicted", "95% from", "To"), rows)


@prediction.command("predict")
@click.argument("smiles", nargs=-1, required=True)
@predictor_option
@json_option
def predict_command(smiles: tuple[str, ...], number: int | None, as_json: bool) -> None:
    """Predict for repeat units, each with a 95% interval."""
    require("rdkit", "Predicting")
    from workbench.prediction.predictors import predict
    from workbench.prediction.reports import amount, remarks
    from workbench.store.prediction import predictor_card

    workspace = open_workspace()
    card = predictor_card(workspace.db, number)
    found = predict(workspace, card["number"], smiles)
    if as_json:
        print_json([asdict(one) | {"property": card["property"], "unit": card["unit"]} for one in found])
        return
    for one in found:
        value, low, high = (amount(card, number) for number in (one.value, one.low, one.high))
        click.echo(f"{one.smiles}: {card['property']} {value} (95% interval {low} to {high})")
        click.echo("".join(f"  {remark}\n" for remark in remarks(card, one)), nl=False)


COMMANDS: list[click.Command] = [prediction]
