import re

import pytest

from annotation.documents import Span
from extraction.extractor import Extractor
from guidelines.ontology import Role

ROLES = {
    "P": Role.POLYMER,
    "C": Role.CLASS,
    "M": Role.MONOMER,
    "O": Role.MATERIAL,
    "A": Role.AMOUNT,
    "N": Role.PROPERTY,
    "V": Role.VALUE,
}


@pytest.fixture(scope="session")
def extractor(polymer):
    return Extractor(polymer)


@pytest.fixture(scope="session")
def unmark(polymer):
    """Text and spans from text marked like "«P PS» has a «N Tg» of «V 100 °C»"."""

    def read(marked):
        text, spans = "", []
        for plain, letter, inside in re.findall(r"([^«]*)(?:«(\w) ([^»]*)»)?", marked):
            text += plain
            if letter:
                spans.append(Span(len(text), len(text) + len(inside), polymer.ontology.label_for(ROLES[letter])))
                text += inside
        return text, spans

    return read


@pytest.fixture(scope="session")
def extract(extractor, unmark):
    return lambda marked: extractor.extract(*unmark(marked))
