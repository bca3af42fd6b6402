"""The public polymer name dictionary of Shetty et al. (normalized_polymer_dictionary.json) as rows of our table."""

from collections.abc import Iterator
from pathlib import Path

from pydantic import BaseModel, TypeAdapter, ValidationError

from guidelines.errors import UserError
from guidelines.files import read_text
from guidelines.polymers import RARE_MARK, SEPARATOR, Polymer, PolymerTable
from guidelines.spelling import LONGEST_DOUBTFUL_ABBREVIATION, is_abbreviation, name_key


class _Entry(BaseModel):
    coreferents: list[str]
    smile_string: str | None = None
    # Each flag is 1 or an empty string.
    not_polymer: object = None
    composite: object = None
    polymer_blend: object = None
    polymer_family: object = None


def read_public_polymers(path: Path, known: PolymerTable) -> Iterator[Polymer]:
    """What the file adds to `known`, whose names, classes and structures it never changes."""
    try:
        entries = TypeAdapter(dict[str, _Entry]).validate_json(read_text(path))
    except ValidationError as error:
        fault = error.errors()[0]
        place = f" at {' > '.join(map(str, fault['loc']))}" if fault["loc"] else ""
        raise UserError(
            f"{path} is not a polymer name dictionary ({fault['msg']}{place}). "
            'It should map each polymer to an object with a list "coreferents".'
        ) from error
    for name, entry in entries.items():
        if entry.not_polymer or entry.composite or entry.polymer_blend:
            continue
        spellings = [spelling for spelling in map(str.strip, (name, *entry.coreferents)) if _fits_a_cell(spelling)]
        new = [spelling for spelling in dict.fromkeys(spellings) if not known.knows(spelling)]
        # The file lists IR for polyisoprene, which in most abstracts is infrared.
        short = tuple(spelling for spelling in new if len(spelling) <= LONGEST_DOUBTFUL_ABBREVIATION)
        long = tuple(spelling for spelling in new if spelling not in short)
        if same := _same_polymer(spellings, known):
            if new:
                yield Polymer(same.name, synonyms=long, rare_synonyms=short)
        elif long:
            smiles = (entry.smile_string or "").strip() or None
            yield Polymer(long[0], None, smiles, long[1:], short, family=bool(entry.polymer_family))


def _fits_a_cell(spelling: str) -> bool:
    """Leaves out what our table would misread, and what a spreadsheet would take for a formula."""
    plain = not spelling.startswith(("=", "+", "-", "@")) and not spelling.endswith(RARE_MARK)
    return plain and SEPARATOR not in spelling and bool(name_key(spelling))


def _same_polymer(spellings: list[str], known: PolymerTable) -> Polymer | None:
    """By the entry's own name or else by its other full names, if they agree. Abbreviations prove nothing."""
    if spellings and (found := known.find(spellings[0])):
        return found
    candidates = {known.find(spelling) for spelling in spellings if not is_abbreviation(spelling)}
    specific = {polymer for polymer in candidates if polymer and not polymer.family}
    return specific.pop() if len(specific) == 1 else None
