from dataclasses import asdict
from pathlib import Path

import click

from workbench.cli.common import EXISTING_FILE, json_option, open_workspace, print_json
from workbench.embeddings import EPOCHS


@click.group()
def embeddings() -> None:
    """Learn word vectors from the corpus, and look at them."""


@embeddings.command()
@click.option("--epochs", type=click.IntRange(min=1), default=EPOCHS, show_default=True, help="Passes over the corpus.")
@click.option("--workers", type=click.IntRange(min=1), help="Threads; one for each core by default.")
def train(epochs: int, workers: int | None) -> None:
    """Train word2vec on every abstract. An interrupted run carries on."""
    from workbench.cli.terminal import terminal_progress
    from workbench.embeddings.train import train_embeddings

    with terminal_progress() as progress:
        summary = train_embeddings(open_workspace(), progress, epochs, workers)
    click.echo(summary)


@embeddings.command()
@click.argument("term", nargs=-1, required=True)
@click.option("--top", type=click.IntRange(min=1), default=20, show_default=True, help="How many to print.")
@json_option
def similar(term: tuple[str, ...], top: int, as_json: bool) -> None:
    """List the terms that the corpus uses most like TERM."""
    from workbench.cli.terminal import print_table
    from workbench.embeddings.stored import similar_terms

    found = similar_terms(open_workspace(), " ".join(term), top)
    if as_json:
        print_json([asdict(one) for one in found])
    else:
        print_table(("Term", "Cosine", "Occurrences"), ((one.term, f"{one.cosine:.3f}", one.count) for one in found))


@embeddings.command()
@click.argument("file", type=EXISTING_FILE)
@json_option
def analogies(file: Path, as_json: bool) -> None:
    """Score the vectors on analogies, and say how many the vocabulary covers.

    FILE has four terms to a line, such as "Fe iron Cu copper". A line that begins with a colon names a section.
    """
    from workbench.cli.terminal import print_table, terminal_progress
    from workbench.embeddings.stored import analogy_scores

    with terminal_progress() as progress:
        scores = analogy_scores(open_workspace(), file, progress)
    if as_json:
        print_json([asdict(score) | {"accuracy": score.accuracy} for score in scores])
    else:
        print_table(
            ("Section", "Analogies", "Covered", "Right", "% of covered"),
            ((one.section, one.analogies, one.covered, one.right, one.accuracy) for one in scores),
        )


COMMANDS: list[click.Command] = [embeddings]
