"""The words by which an abstract is known to be about the project's field."""

from typing import NamedTuple

from guidelines.cells import yes_or_no
from guidelines.errors import UserError
from guidelines.files import read_table
from guidelines.loader import Guidelines

TOPICS_FILE = "topics.csv"


class TopicWord(NamedTuple):
    letters: str
    """In lower case. They may stand anywhere in a word, as "polymer" does in "copolymerised"."""
    suffices: bool
    """False for a word that other fields use too, which counts only in an abstract that reports a measurement."""


def load_topic_words(guidelines: Guidelines) -> tuple[TopicWord, ...]:
    path = guidelines.folder / TOPICS_FILE
    words = []
    for line, row in read_table(path, ["word"]) if path.exists() else ():
        where = f"{path}, line {line}"
        if not row["word"]:
            raise UserError(f"{where}: the word is missing. Fill it in or delete the row.")
        words.append(TopicWord(row["word"].lower(), yes_or_no(row.get("suffices", ""), True, where)))
    return tuple(words)
