"""Adding a team's dictionaries to a workspace, and asking what the dictionaries make of a name."""

import re
from dataclasses import dataclass
from pathlib import Path

from annotation.documents import Document
from annotation.preannotation import DictionaryTagger
from extraction.materials import MaterialResolver
from guidelines.dictionaries import ADDED_DICTIONARIES_FOLDER, read_terms
from guidelines.errors import UserError
from guidelines.files import read_table
from guidelines.loader import Guidelines
from guidelines.ontology import Role
from guidelines.polymers import ADDED_POLYMERS_FOLDER, PolymerTable, polymer_files, polymers_as_csv, read_polymers
from guidelines.public_polymers import read_public_polymers
from guidelines.tables import MissingColumnsError


@dataclass(frozen=True)
class AddedDictionary:
    path: Path
    kind: str
    """What its rows are: "terms" or "polymers"."""
    rows: int
    changed: bool
    """False if the workspace had this very file already."""


@dataclass(frozen=True)
class Finding:
    text: str
    label: str
    normalized: str | None
    polymer_class: str | None


def add_dictionary(guidelines: Guidelines, source: Path, replace: bool = False) -> AddedDictionary:
    """Checks the whole file, then stores it so that it stands above every earlier dictionary."""
    public = source.suffix.lower() == ".json"
    kind = "polymers" if public else _kind_of_table(source)
    folder = ADDED_POLYMERS_FOLDER if kind == "polymers" else ADDED_DICTIONARIES_FOLDER
    destination = _destination(guidelines.folder / folder, source.stem)
    if kind == "polymers" and not guidelines.ontology.label_for(Role.POLYMER):
        raise UserError(f"{source} lists polymers, but no label in this workspace's ontology has the role polymer.")
    if public:
        known = PolymerTable(read_polymers(path) for path in polymer_files(guidelines) if path != destination)
        polymers = list(read_public_polymers(source, known))
        rows, content = len(polymers), polymers_as_csv(polymers).encode("utf-8-sig")
    else:
        checked = read_polymers(source) if kind == "polymers" else read_terms(source, guidelines.ontology)
        rows, content = len(list(checked)), source.read_bytes()
    if not rows:
        raise UserError(f"{source} has no {kind} to add.")
    if destination.exists() and destination.read_bytes() == content:
        return AddedDictionary(destination, kind, rows, changed=False)
    if destination.exists() and not replace:
        raise UserError(f"{destination} exists and differs from {source}. Add --replace, or rename the new file.")
    destination.parent.mkdir(parents=True, exist_ok=True)
    unfinished = destination.with_suffix(".part")
    unfinished.write_bytes(content)
    unfinished.replace(destination)
    return AddedDictionary(destination, kind, rows, changed=True)


def _kind_of_table(source: Path) -> str:
    if source.suffix.lower() in (".xlsx", ".xls", ".ods", ".numbers"):
        raise UserError(f'{source} is a spreadsheet. Save it as CSV (in Excel, "CSV UTF-8") and add that.')
    for kind, columns in (("terms", ["term", "label"]), ("polymers", ["name"])):
        try:
            _, first = next(read_table(source, columns), (0, {}))
        except UserError as error:
            if not isinstance(error.__cause__, MissingColumnsError):
                raise
        else:
            # A table of properties has a name column too, and a list of labelled names is no list of polymers.
            if kind == "terms" or not first.keys() & {"unit", "label"}:
                return kind
    raise UserError(
        f"{source} is not a dictionary. Give it the columns term and label, for terms to pre-annotate, "
        "or name, class, smiles and synonyms, for polymers."
    )


def _destination(folder: Path, stem: str) -> Path:
    """Files are read in the order of their names, so each new one gets the next number."""
    numbered = [match for path in folder.glob("*.csv") if (match := re.fullmatch(r"(\d+)-(.*)", path.stem))]
    if same := [match[0] for match in numbered if match[2].casefold() == stem.casefold()]:
        return folder / f"{same[0]}.csv"
    return folder / f"{max((int(match[1]) for match in numbered), default=0) + 1:03}-{stem}.csv"


def try_dictionaries(guidelines: Guidelines, text: str) -> list[Finding]:
    (spans,) = DictionaryTagger(guidelines).tag([Document("", text)])
    materials = MaterialResolver(guidelines).resolve(text, spans)
    names = {span: (one.normalized, one.polymer_class) for one in materials for span in one.mentions}
    return [Finding(text[span.start : span.end], span.label, *names.get(span, (None, None))) for span in spans]
