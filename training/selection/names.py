"""The strategies that an operator can name. Light to import."""

from guidelines.errors import UserError

DEFAULT, UNCERTAINTY, RANDOM = "default", "uncertainty", "random"
STRATEGIES = {
    DEFAULT: "the most to learn for each word read, without repeating a lesson",
    UNCERTAINTY: "the abstracts of which the model is least sure, for their length",
    RANDOM: "by lot",
}


def known_strategy(name: str) -> str:
    if (spelled := name.strip().lower()) not in STRATEGIES:
        raise UserError(f"There is no strategy {name!r}. Choose one of {', '.join(STRATEGIES)}.")
    return spelled
