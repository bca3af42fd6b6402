"""What a user of the site may be."""

from enum import StrEnum


class Role(StrEnum):
    """Each may do all that those before it may."""

    VIEWER = "viewer"
    CURATOR = "curator"
    OPERATOR = "operator"

    def includes(self, other: "Role") -> bool:
        return list(Role).index(self) >= list(Role).index(other)
