"""Commands that train, score, choose and move models."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from workbench.cli.common import EXISTING_FILE, OutputPath, json_option, open_workspace, print_json

if TYPE_CHECKING:
    from training.cards import Evaluation
    from workbench.models.registry import Registration
    from workbench.store.models import ModelInfo

encoder_option = click.option(
    "--encoder", metavar="NAME", help="A hub id, a folder, `compact`, `fast`, or what `pretrain` made."
)
seed_option = click.option("--seed", type=click.IntRange(0, 2**31), default=0, show_default=True, metavar="N")
model_option = click.option("--model", metavar="NAME", help="A model other than the current one, or `dictionary`.")
map_option = click.option(
    "--map",
    "renames",
    multiple=True,
    metavar="THEIRS=OURS",
    callback=lambda _context, _option, pairs: dict(map(_pair, pairs)),
    help="Pair one of its labels with one of the ontology's. Names and aliases pair up by themselves.",
)


def _pair(written: str) -> tuple[str, str]:
    theirs, _, ours = (part.strip() for part in written.rpartition("="))
    if not (theirs and ours):
        raise click.BadParameter(f"{written!r} is not of the form THEIRS=OURS.")
    return theirs, ours


@click.command()
@encoder_option
@click.option("--head", metavar="crf|linear", help="`linear` is the paper's baseline.")
@click.option("--epochs", type=click.IntRange(1), metavar="N", help="The encoder's usual number by default.")
@seed_option
@json_option
def train(encoder: str | None, head: str | None, epochs: int | None, seed: int, as_json: bool) -> None:
    """Train a model on the settled labels.

    It becomes the current model unless it is significantly worse. After an interruption, the same command resumes.
    """
    from workbench.cli.terminal import terminal_progress
    from workbench.models.train import train_model

    with terminal_progress() as progress:
        result = train_model(open_workspace(), progress, encoder, head, seed, epochs)
    _print_registration(result, as_json)


@click.command()
@encoder_option
@click.option("--epochs", type=click.IntRange(1), default=1, show_default=True, metavar="N")
@click.option("--abstracts", type=click.IntRange(1), metavar="N", help="Use a random sample of the corpus.")
@seed_option
@json_option
def pretrain(encoder: str | None, epochs: int, abstracts: int | None, seed: int, as_json: bool) -> None:
    """Train an encoder further on the corpus, by masked-language modelling.

    After an interruption, the same command resumes.
    """
    from workbench.cli.terminal import terminal_progress
    from workbench.models.pretrain import pretrain_encoder

    with terminal_progress() as progress:
        result = pretrain_encoder(open_workspace(), progress, encoder, epochs, abstracts, seed)
    if as_json:
        print_json({"encoder": result.encoder, **result.report.model_dump()})
    else:
        click.echo(result.summary)


@click.command()
@click.option("--teacher", metavar="NAME", help="The current model by default.")
@click.option(
    "--abstracts",
    type=click.IntRange(1, 50_000),
    default=3000,
    show_default=True,
    metavar="N",
    help="How many unlabelled abstracts the teacher tags.",
)
@seed_option
@json_option
def distil(teacher: str | None, abstracts: int, seed: int, as_json: bool) -> None:
    """Train a `fast` model to tag as a larger one does, for quick extraction or as a screen.

    The student does not become the current model.
    """
    from workbench.cli.terminal import terminal_progress
    from workbench.models.distil import distil_model

    with terminal_progress() as progress:
        result = distil_model(open_workspace(), progress, teacher, abstracts, seed)
    _print_registration(result, as_json)


@click.command()
@click.argument("file", type=click.Path(exists=True, path_type=Path))
@model_option
@json_option
def evaluate(file: Path, model: str | None, as_json: bool) -> None:
    """Score a model on any FILE that `labels import` reads."""
    from workbench.cli.terminal import terminal_progress
    from workbench.models.tagging import evaluate_file

    with terminal_progress() as progress:
        result = evaluate_file(open_workspace(), file, model, progress)
    if as_json:
        print_json(result.model_dump())
    else:
        _print_evaluation(f"{result.model} on {file.name}", result)


@click.command()
@click.argument("file", type=EXISTING_FILE)
@model_option
def tag(file: Path, model: str | None) -> None:
    """Tag a JSONL FILE of `id` and `text`, and print span JSONL. Stores nothing."""
    from workbench.cli.terminal import terminal_progress
    from workbench.models.tagging import tag_file

    with terminal_progress() as progress:
        for line in tag_file(open_workspace(), file, model, progress):
            click.echo(line.encode())


@click.group()
def models() -> None:
    """List, compare, choose and move models."""


@models.command("list")
@json_option
def list_models(as_json: bool) -> None:
    """List the models, newest first."""
    from workbench.cli.terminal import print_table
    from workbench.models.current import current_model
    from workbench.store.models import all_models

    workspace = open_workspace()
    found, current = all_models(workspace.db), current_model(workspace)
    if as_json:
        print_json([{**_as_json(model), "current": model == current} for model in found])
    elif not found:
        click.echo("There are no models yet. Make one with `workbench train`.")
    else:
        rows = (
            (
                model.name + (" (current)" if model == current else ""),
                model.encoder,
                model.card.data and model.card.data.documents,
                *(scores and scores.f1_text for scores in (model.card.validation, model.card.test)),
                model.created_at[:10],
            )
            for model in found
        )
        print_table(["Model", "Encoder", "Trained on", "Validation F1", "Test F1", "Added"], rows)


@models.command()
@click.argument("name")
@json_option
def show(name: str, as_json: bool) -> None:
    """Show how a model was made and how it scored."""
    from workbench.cli.terminal import print_table
    from workbench.models.current import model_facts, named_model

    workspace = open_workspace()
    model = named_model(workspace, name)
    if as_json:
        print_json(_as_json(model))
        return
    print_table(["Model", name], model_facts(workspace, model))
    for side, scores in (("Validation", model.card.validation), ("Test", model.card.test)):
        if scores:
            click.echo()
            _print_evaluation(side, scores)


@models.command()
@click.argument("name")
@click.argument("other", required=False)
def compare(name: str, other: str | None) -> None:
    """Compare a model with OTHER, or the current one, on today's validation documents."""
    from workbench.cli.terminal import terminal_progress
    from workbench.models.reports import compare_models

    with terminal_progress() as progress:
        outcome = compare_models(open_workspace(), name, other, progress)
    click.echo(outcome)


@models.command()
@click.argument("name")
def promote(name: str) -> None:
    """Make a model the current one, whatever its scores."""
    from workbench.models import current

    click.echo(current.promote(open_workspace(), name))


@models.command()
@click.argument("name", required=False)
def optimise(name: str | None) -> None:
    """Make and check a model's fast form again. Every new model gets one by itself."""
    from workbench.cli.terminal import terminal_progress
    from workbench.models.optimising import optimise_model

    with terminal_progress() as progress:
        outcome = optimise_model(open_workspace(), progress, name)
    click.echo(outcome)


@models.command()
def rollback() -> None:
    """Go back to the model that was current before this one."""
    from workbench.models.current import roll_back

    click.echo(roll_back(open_workspace()))


@models.command()
@click.argument("checkpoint")
@map_option
@json_option
def adopt(checkpoint: str, renames: Mapping[str, str], as_json: bool) -> None:
    """Add a Hugging Face token-classification CHECKPOINT, by hub id or folder.

    It becomes the current model unless it is significantly worse.
    """
    from workbench.cli.terminal import terminal_progress
    from workbench.models.transfer import adopt_model

    with terminal_progress() as progress:
        result = adopt_model(open_workspace(), checkpoint, renames, progress)
    _print_registration(result, as_json)


@models.command("import")
@click.argument("source", type=click.Path(exists=True, path_type=Path))
@map_option
@json_option
def import_(source: Path, renames: Mapping[str, str], as_json: bool) -> None:
    """Add a model from another workspace: an exported file, or its folder.

    It becomes the current model unless it is significantly worse.
    """
    from workbench.cli.terminal import terminal_progress
    from workbench.models.transfer import import_model

    with terminal_progress() as progress:
        result = import_model(open_workspace(), source, renames, progress)
    _print_registration(result, as_json)


@models.command()
@click.argument("name")
@click.argument("file", type=OutputPath())
def export(name: str, file: Path) -> None:
    """Write a model to a new zip FILE, for `models import` in another workspace."""
    from workbench.models.transfer import export_model

    export_model(open_workspace(), name, file)
    click.echo(f"Wrote {name} to {file}.")


def _as_json(model: "ModelInfo") -> dict[str, Any]:
    return {"name": model.name, "created_at": model.created_at, **model.card.model_dump()}


def _print_registration(result: "Registration", as_json: bool) -> None:
    if as_json:
        print_json({**_as_json(result.model), "current": result.promoted})
        return
    if validation := result.model.card.validation:
        _print_evaluation("Validation", validation)
    if (error := result.model.card.calibration_error) is not None:
        click.echo(f"Calibration error of span confidences: {error:.3f}")
    click.echo(result.summary)


def _print_evaluation(title: str, evaluation: "Evaluation") -> None:
    from workbench.cli.terminal import print_table

    click.echo(f"{title}, {evaluation.documents:,} document{'' if evaluation.documents == 1 else 's'}")
    rows = (
        (label, found.gold, found.predicted, f"{found.precision:.1f}", f"{found.recall:.1f}", found.f1_text)
        for label, found in {**evaluation.labels, "All": evaluation}.items()
    )
    print_table(["Label", "Labelled", "Predicted", "Precision", "Recall", "F1 (95% interval)"], rows)


COMMANDS: list[click.Command] = [train, pretrain, distil, evaluate, tag, models]
