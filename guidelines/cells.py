"""Reading single cells of the tables that a team edits."""

from guidelines.errors import UserError

_ANSWERS = dict.fromkeys(("yes", "y", "true", "on", "1", "x"), True) | dict.fromkeys(
    ("no", "n", "false", "off", "0"), False
)


def yes_or_no(cell: str, default: bool, where: str) -> bool:
    if cell and cell.lower() not in _ANSWERS:
        raise UserError(f"{where}: {cell!r} is neither yes nor no.")
    return _ANSWERS.get(cell.lower(), default)
