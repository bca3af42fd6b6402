"""What an operator wants a round to be about."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Aim:
    """An abstract must fit every part that is given."""

    property: str | None = None
    label: str | None = None
    search: str | None = None


NO_AIM = Aim()
