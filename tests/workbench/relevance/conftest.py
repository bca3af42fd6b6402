import random

import pytest

from workbench.store.documents import Paper, add_paper

WORDS = {
    True: "melt quenched silicate borate glasses network former annealed viscosity alkali".split(),  # noqa: SIM905
    False: "patients clinical cohort therapy tumour survival hospital dose nurses trial".split(),  # noqa: SIM905
}


def abstract(relevant, number):
    """Glass science or medicine; with None, as much of one as of the other."""
    draw = random.Random(number).choices
    words = draw(WORDS[True], k=5) + draw(WORDS[False], k=5) if relevant is None else draw(WORDS[relevant], k=10)
    return f"We report on the {' and '.join(words)} in study {number}."


@pytest.fixture
def marked_file(jsonl):
    def write(numbers, name="marks.jsonl"):
        rows = [{"id": f"m{n}", "abstract": abstract(bool(n % 2), n), "relevant": bool(n % 2)} for n in numbers]
        return jsonl(name, rows)

    return write


@pytest.fixture
def corpus(workspace):
    """Unmarked abstracts: ten of each kind, and two that are of both."""
    kinds = {"glass": [True] * 10, "clinic": [False] * 10, "both": [None] * 2}
    texts = {
        f"{name}-{n}": abstract(kind, 1000 + 100 * place + n)
        for place, name in enumerate(kinds)
        for n, kind in enumerate(kinds[name])
    }
    for id, text in texts.items():
        add_paper(workspace.db, Paper(text, id, f"10.1/{id}"), "test")
    return texts
