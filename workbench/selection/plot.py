"""A simulation's learning curves, as one page that needs no network."""

from html import escape

import plotly.graph_objects as go
from plotly.subplots import make_subplots

from guidelines.ontology import PALETTE
from training.selection.curves import MeanPoint
from training.selection.names import RANDOM
from workbench.plots.offline import offline_html
from workbench.selection.simulating import Simulation

BASELINE_COLOUR = "#595959"
PANELS = (("abstracts", "f1"), ("words", "f1"), ("abstracts", "edits"))
TITLES = {"abstracts": "Abstracts labelled", "words": "Words labelled", "f1": "F1", "edits": "Span edits an abstract"}
PAGE = """<!doctype html>
<html lang="en"><head><meta charset="utf-8"><title>Simulated rounds</title></head>
<body style="font-family: system-ui, sans-serif; margin: 2rem">
<h1>Simulated rounds</h1>
{paragraphs}
{figure}
</body></html>
"""


def simulation_html(simulation: Simulation) -> str:
    off_topic = f", {simulation.off_topic:,} of them off topic" if simulation.off_topic else ""
    method = (
        f"Rounds were chosen from {simulation.pool:,} abstracts{off_topic}. After each, {simulation.encoder} was "
        f"trained anew and scored on {simulation.evaluation:,} others. Lines are means over the seeds "
        f"({simulation.seeds}), and bands run from the lowest seed to the highest."
    )
    return PAGE.format(
        paragraphs="".join(f"<p>{escape(text)}</p>" for text in (" ".join(simulation.findings), method)),
        figure=offline_html(_figure(simulation).to_dict(), whole_page=False),
    )


def _figure(simulation: Simulation) -> go.Figure:
    figure = make_subplots(cols=len(PANELS), horizontal_spacing=0.07)
    for (name, curve), colour in zip(simulation.curves.items(), (BASELINE_COLOUR, *PALETTE), strict=False):
        for column, (across, up) in enumerate(PANELS, start=1):
            if up == "f1":
                figure.add_trace(_band(name, curve, across, colour), row=1, col=column)
            line = go.Scatter(
                x=[getattr(point, across) for point in curve],
                y=[getattr(point, up) for point in curve],
                name=name,
                legendgroup=name,
                showlegend=column == 1,
                mode="lines+markers",
                line={"color": colour, "dash": "dash" if name == RANDOM else "solid"},
                hovertemplate=f"%{{x:,.0f}} {across}: %{{y:.1f}}",
            )
            figure.add_trace(line, row=1, col=column)
    for column, (across, up) in enumerate(PANELS, start=1):
        figure.update_xaxes(title=TITLES[across], rangemode="tozero", col=column)
        figure.update_yaxes(title=TITLES[up], col=column)
    dotted = {"line": {"color": BASELINE_COLOUR, "dash": "dot", "width": 1}, "row": 1}
    figure.add_hline(simulation.curves[RANDOM][-1].f1, col=2, annotation_text="random's last F1", **dotted)
    figure.add_hline(simulation.edits_unaided, col=3, annotation_text="no suggestions", **dotted)
    figure.add_hline(simulation.edits_with_dictionaries, col=3, annotation_text="dictionaries", **dotted)
    figure.update_annotations(x=0, xanchor="left")
    return figure.update_layout(template="plotly_white", height=480, legend={"orientation": "h", "y": 1.1})


def _band(name: str, curve: list[MeanPoint], across: str, colour: str) -> go.Scatter:
    return go.Scatter(
        x=[getattr(point, across) for point in (*curve, *reversed(curve))],
        y=[*(point.f1_low for point in curve), *(point.f1_high for point in reversed(curve))],
        legendgroup=name,
        showlegend=False,
        mode="none",
        fill="toself",
        fillcolor=colour,
        opacity=0.18,
        hoverinfo="skip",
    )
