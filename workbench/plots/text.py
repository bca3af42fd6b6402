"""Text for Plotly, which reads a few HTML tags and entities in every label."""

import html

from workbench.store.abstract_words import unmarked


def plot_text(text: str, longest: int = 200) -> str:
    """With no tag, link or %{template} left for Plotly to act on."""
    text = unmarked(text)
    text = text if len(text) <= longest else text[: longest - 1] + "…"
    return html.escape(text, quote=False).replace("%{", "%&#123;")
