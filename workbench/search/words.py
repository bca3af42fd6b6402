"""Words in the abstract. Only letters and digits reach FTS5, in quotes, so nothing typed is taken for its syntax."""

import re

import numpy as np
from numpy.typing import NDArray
from sqlite_utils import Database

from guidelines.errors import UserError
from workbench.store.abstract_words import matching_documents, searchable

MOST_WORDS = 40
SHORTEST_STEM = 3
_JOINERS = ("AND", "OR", "NOT")
_TERM = re.compile(r'(-?)(?:["“„]([^"“”]*)["“”]|(\S+))')
_WORD = re.compile(r"[^\W_]+")


def has_words(db: Database, typed: str, documents: NDArray[np.int32]) -> NDArray[np.bool_]:
    """For each of these documents' keys, whether its abstract fits."""
    wanted, unwanted = _expressions(typed)
    fits = np.ones(len(documents), bool)
    for expression, invert in ((wanted, False), (unwanted, True)):
        if expression:
            found = np.fromstring(matching_documents(db, expression), np.int32, sep=",")
            fits &= np.isin(documents, found, invert=invert, kind="table")
    return fits


def _expressions(typed: str) -> tuple[str, str]:
    """For what an abstract must have, and for what it must not."""
    typed = searchable(typed)
    if not 0 < sum(word not in _JOINERS for word in _WORD.findall(typed)) <= MOST_WORDS:
        raise UserError(f"Give from 1 to {MOST_WORDS} words, of letters or digits, to look for in the abstracts.")
    groups: list[list[str]] = []
    unwanted: list[str] = []
    joiner = None
    for minus, quoted, bare in _TERM.findall(typed):
        if bare in _JOINERS:
            joiner = bare
        elif phrases := _phrases(quoted or bare):
            if minus or joiner == "NOT":
                unwanted += phrases
            elif joiner == "OR" and groups:
                groups[-1] += phrases
            else:
                groups.append(phrases)
            joiner = None
    return " AND ".join(f"({' OR '.join(group)})" for group in groups), " OR ".join(unwanted)


def _phrases(term: str) -> list[str]:
    """The term with its last word in the singular and the plural. A stemmer would also take PES for PE."""
    if not (words := _WORD.findall(term)):
        return []
    *first, last = words
    if term.endswith("*"):
        if len(last) < SHORTEST_STEM:
            raise UserError(f"{term} is too short. Put at least {SHORTEST_STEM} letters before a *.")
        return [f'"{" ".join(words)}"*']
    return [f'"{" ".join([*first, form])}"' for form in _numbers(last)]


def _numbers(word: str) -> list[str]:
    if len(word) < 4 or not word[1:].islower():
        return [word]
    if word.endswith("ies"):
        return [word, word[:-3] + "y"]
    if word.endswith(("sses", "xes", "shes", "ches")):
        return [word, word[:-2]]
    if word.endswith(("ss", "x", "sh", "ch")):
        return [word, word + "es"]
    if word.endswith("s"):
        return [word, word[:-1]]
    return [word, word[:-1] + "ies" if re.search("[^aeiou]y$", word) else word + "s"]
