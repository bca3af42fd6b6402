"""A folder of guidelines: one that ships with the workbench, or a team's own copy."""

import hashlib
import shutil
from functools import cached_property
from pathlib import Path

from guidelines.errors import UserError
from guidelines.files import read_text, read_toml
from guidelines.ontology import Ontology

ONTOLOGY_FILE = "ontology.toml"
TEXT_FILE = "guidelines.md"
STARTERS = Path(__file__).parent


class Guidelines:
    """Dictionaries and tables in the folder have loaders of their own, which take this object."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @classmethod
    def starter(cls, name: str) -> "Guidelines":
        return cls(STARTERS / name)

    @cached_property
    def ontology(self) -> Ontology:
        return read_toml(self.folder / ONTOLOGY_FILE, Ontology)

    @cached_property
    def text(self) -> str:
        """The Markdown that annotators read."""
        return read_text(self.folder / TEXT_FILE)

    @cached_property
    def version(self) -> str:
        """Changes whenever the labels or the text that annotators read do."""
        return hashlib.sha256((self.ontology.model_dump_json() + self.text).encode()).hexdigest()[:8]


def copy_guidelines(source: str, destination: Path) -> None:
    """Fill a new folder from a starter's name or from an ontology file."""
    starters = sorted(path.parent.name for path in STARTERS.glob(f"*/{ONTOLOGY_FILE}"))
    if source in starters:
        shutil.copytree(STARTERS / source, destination)
        return
    if not Path(source).is_file():
        raise UserError(f"There is no ontology {source!r}. Choose {' or '.join(starters)}, or name an ontology file.")
    ontology = read_toml(Path(source), Ontology)
    destination.mkdir(parents=True)
    shutil.copyfile(source, destination / ONTOLOGY_FILE)
    sections = "".join(f"\n## {label.name}\n\n{label.description}\n" for label in ontology.labels)
    (destination / TEXT_FILE).write_text(f"# Labelling guidelines: {ontology.name}\n{sections}", "utf-8")
