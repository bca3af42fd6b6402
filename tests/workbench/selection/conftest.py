import random

import pytest

from workbench.store.documents import Paper, add_paper, find_paper

WORDS = ["films", "were", "cast", "dried", "pressed", "cooled", "then", "slowly", "tested", "in", "air", "twice"]


@pytest.fixture
def add(workspace):
    """Stores an abstract that begins so and by default goes on like no other, and gives its key."""
    chance = random.Random(0)

    def store(beginning, ending=None):
        paper = Paper(f"{beginning} {ending or ' '.join([*chance.choices(WORDS, k=40), 'for 2 days.'])}")
        assert add_paper(workspace.db, paper, "a file")
        return find_paper(workspace.db, paper)

    return store
