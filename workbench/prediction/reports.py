"""A predictor's results in words and as a parity plot. Needs no RDKit."""

import math
from typing import TYPE_CHECKING, Any

from workbench.plots.offline import offline_html
from workbench.plots.text import plot_text
from workbench.search.units import readable_unit
from workbench.search.wording import figure

if TYPE_CHECKING:
    from workbench.prediction.predictors import Prediction

Card = dict[str, Any]
USEFUL = 0.9
"""A predictor's error must be below this share of the error of guessing the mean."""


def amount(card: Card, value: float) -> str:
    return f"{figure(value, 3)} {readable_unit(card['unit'])}".strip()


def error_in_words(card: Card, error: float) -> str:
    return f"{error:.2f} decades" if card["log"] else amount(card, error)


def summary(card: Card) -> str:
    return (
        f"Predictor {card['number']}: {card['property']}, from {card['structures']:,} structures in {card['source']}. "
        f"On structures held out, RMSE is {error_in_words(card, card['rmse'])} (guessing the mean: "
        f"{error_in_words(card, card['baseline_rmse'])}), and {card['coverage']:.0%} of values lie in their "
        "95% intervals."
        + f" New predictions' intervals are {card['widening']:.2f} times as wide, to make up for that."
        * bool(round(card["widening"], 2) > 1)
        + f" Rows left out as unreadable: {card['skipped']:,}." * bool(card["skipped"])
        + " It is hardly better than guessing, so do not rely on it." * (not is_useful(card))
    )


def is_useful(card: Card) -> bool:
    return bool(card["rmse"] < USEFUL * card["baseline_rmse"])


def remarks(card: Card, prediction: "Prediction") -> list[str]:
    if prediction.measured is not None:
        return [f"It was trained on this structure, whose measured value is {amount(card, prediction.measured)}."]
    found = [
        f"The most similar polymer that it knows is {prediction.nearest}, with {amount(card, prediction.nearest_value)}"
        f" (similarity {prediction.similarity:.2f})."
    ]
    if prediction.unseen_elements:
        elements = " or ".join(prediction.unseen_elements)
        found.append(f"No polymer that it was trained on holds {elements}, so the interval may be too narrow.")
    return found


def worst_first(card: Card, points: list[dict[str, Any]]) -> list[dict[str, Any]]:
    scale = math.log10 if card["log"] else float
    return sorted(points, key=lambda point: -abs(scale(point["value"]) - scale(point["measured"])))


def parity_figure(card: Card, points: list[dict[str, Any]]) -> dict[str, Any]:
    def column(name: str) -> list[float]:
        return [point[name] for point in points]

    def axis(side: str) -> dict[str, Any]:
        unit = f" ({readable_unit(card['unit'])})" if card["unit"] else ""
        title = plot_text(f"{side} {card['property']}{unit}")
        return {
            "title": {"text": title},
            "type": "log" if card["log"] else "linear",
            "constrain": "domain",
            "zeroline": False,
        }

    ends = [bound(column("measured") + column("value")) for bound in (min, max)]
    diagonal = {
        "x": ends,
        "y": ends,
        "mode": "lines",
        "line": {"color": "#6c757d", "dash": "dash"},
        "hoverinfo": "skip",
    }
    held_out = {
        "x": column("measured"),
        "y": column("value"),
        "mode": "markers",
        "marker": {"color": "#0d6efd", "opacity": 0.75},
        "error_y": {
            "array": [point["high"] - point["value"] for point in points],
            "arrayminus": [point["value"] - point["low"] for point in points],
            "color": "rgba(13, 110, 253, 0.15)",
            "width": 0,
        },
        "text": [plot_text(point["name"][:100]) for point in points],
        "hovertemplate": "%{text}<br>measured %{x:.4g}, predicted %{y:.4g}<extra></extra>",
    }
    layout = {
        "xaxis": axis("Measured"),
        "yaxis": axis("Predicted") | {"scaleanchor": "x"},
        "showlegend": False,
        "height": 560,
    }
    return {"data": [{"type": "scatter"} | trace for trace in (diagonal, held_out)], "layout": layout}


def parity_page(card: Card, points: list[dict[str, Any]]) -> str:
    plot = parity_figure(card, points)
    title = f"{card['structures']:,} structures, each held out: RMSE {error_in_words(card, card['rmse'])}"
    plot["layout"]["title"] = {"text": plot_text(title)}
    return offline_html(plot, whole_page=True)
