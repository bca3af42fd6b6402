"""Numbers and values as people read them."""

from typing import Any

from workbench.search.units import readable_unit


def figure(number: float, digits: int = 8) -> str:
    """Rounded to so many digits, with a power of ten only where it saves many zeros."""
    return f"{float(f'{number:.{digits}g}'):.9g}".replace("e-0", "e-").replace("e+0", "e").replace("e+", "e")


def value_in_words(record: dict[str, Any]) -> str:
    if record["unit"] is None:
        return str(record["value_text"])
    numbers = " to ".join(figure(record[name]) for name in ("low", "value", "high") if record[name] is not None)
    error = record["uncertainty"] and f"± {figure(record['uncertainty'])}"
    return " ".join(filter(None, (record["qualifier"], numbers, error, readable_unit(record["unit"]))))
