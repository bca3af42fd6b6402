"""A figure as HTML that needs no network and sends nothing to one."""

from typing import Any

# Plotly would offer to upload the chart.
CONFIG = {"displaylogo": False, "showSendToCloud": False}


def offline_html(figure: dict[str, Any], whole_page: bool) -> str:
    import plotly.io

    return str(plotly.io.to_html(figure, config=CONFIG, full_html=whole_page, validate=False))
