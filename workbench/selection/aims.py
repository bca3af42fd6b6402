"""What an operator wants a round to be about. Light to import."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Aim:
    """An abstract must fit every part that is given."""

    property: str | None = None
    label: str | None = None
    search: str | None = None

    def __bool__(self) -> bool:
        return bool(str(self))

    def __str__(self) -> str:
        return " and ".join(f"the {part} “{text}”" for part, given in vars(self).items() if (text := trimmed(given)))


def trimmed(part: str | None) -> str:
    return (part or "").strip()


NO_AIM = Aim()
