"""Text for Plotly, which reads a few HTML tags and entities in every label."""

import html

from workbench.store.abstract_words import unmarked


def plot_text(text: str) -> str:
    """With no tag, link or %{template} left for Plotly to act on."""
    return html.escape(unmarked(text), quote=False).replace("%{", "%&#123;")
