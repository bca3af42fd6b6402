"""Libraries that only some users install."""

from importlib.util import find_spec

from guidelines.errors import UserError

EXTRAS = {"distributed": "cluster", "gensim": "inorganic", "pymatgen": "inorganic", "rdkit": "prediction"}


def install_line(library: str) -> str:
    return f'pip install "materials-workbench[{EXTRAS[library]}]"'


def require(library: str, purpose: str) -> None:
    """Call it before the work starts. It does not import the library."""
    if find_spec(library) is None:
        raise UserError(f"{purpose} needs {library}, which is not installed. Install it with: {install_line(library)}")
