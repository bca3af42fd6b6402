"""What annotators see in Label Studio: the labelling screen and the guidelines pop-up."""

from xml.etree.ElementTree import Element, SubElement, fromstring, indent, tostring

from markdown_it import MarkdownIt

from annotation.labelstudio.results import (
    LABELS_NAME,
    NOTE_NAME,
    RELEVANCE_CHOICES,
    RELEVANCE_NAME,
    TEXT_NAME,
    UNSURE_CHOICE,
    UNSURE_NAME,
)
from guidelines.ontology import Ontology

HOTKEYS = "1234567890qwertyiopasdfghjklzxcvbnm"
# Label Studio has plain "u" for unselecting a span.
UNSURE_HOTKEY = "shift+u"
RELEVANCE_HOTKEYS = ("shift+y", "shift+n")
# The pop-up is shown without margins or bullets.
STYLE = """
.abstract .lsf-htx-richtext { font-size: 17px; line-height: 2; }
.guidelines h1, .guidelines h2, .guidelines h3 { font-size: 1.2rem; font-weight: 600; margin: 1.2rem 0 0.4rem; }
.guidelines p, .guidelines table, .guidelines blockquote { margin: 0.5rem 0; }
.guidelines ul, .guidelines ol { list-style: revert; margin: 0.5rem 0; padding-left: 1.5rem; }
.guidelines th, .guidelines td { border: 1px solid #8884; padding: 0.2rem 0.5rem; text-align: left; }
"""


def label_config(ontology: Ontology, previous: str | None = None) -> str:
    """The screen for these labels. Renamed labels of the `previous` screen stay, unseen, for the work that has them."""
    view = Element("View")
    retired = {
        name: current
        for name in (label.get("value", "") for label in fromstring(previous or "<View/>").iter("Label"))
        if (current := ontology.resolve(name)) and current != name
    }
    style = STYLE
    if retired:
        style += f" .palette .lsf-label:nth-last-child(-n+{len(retired)}) {{ display: none; }}"
    SubElement(view, "Style").text = style

    labels = SubElement(SubElement(view, "View", className="palette"), "Labels", name=LABELS_NAME, toName=TEXT_NAME)
    for position, label in enumerate(ontology.labels):
        option = SubElement(labels, "Label", value=label.name, background=ontology.colours[label.name])
        if position < len(HOTKEYS):
            option.set("hotkey", HOTKEYS[position])
        if label.description:
            option.set("hint", label.description)
    for name, current in retired.items():
        SubElement(labels, "Label", value=name, background=ontology.colours[current])

    SubElement(view, "Header", value="$title", size="5")
    # No `granularity`: snapping to words cuts chemical names in the wrong places.
    SubElement(SubElement(view, "View", className="abstract"), "Text", name=TEXT_NAME, value="$text")
    choices = SubElement(view, "Choices", name=UNSURE_NAME, toName=TEXT_NAME, choice="multiple")
    SubElement(choices, "Choice", value=UNSURE_CHOICE, hotkey=UNSURE_HOTKEY)
    SubElement(view, "Header", value="Does this abstract belong in the project? (optional)", size="6")
    relevance = SubElement(view, "Choices", name=RELEVANCE_NAME, toName=TEXT_NAME, choice="single", showInline="true")
    for answer, hotkey in zip(RELEVANCE_CHOICES, RELEVANCE_HOTKEYS, strict=True):
        SubElement(relevance, "Choice", value=answer, hotkey=hotkey)
    SubElement(
        view,
        "TextArea",
        name=NOTE_NAME,
        toName=TEXT_NAME,
        placeholder="A note for the curator, if you have one. Before Skip, press Add to keep it.",
        rows="2",
        maxSubmissions="1",
        editable="true",
    )
    indent(view)
    return tostring(view, encoding="unicode")


def instructions_html(markdown: str) -> str:
    """Label Studio stores and shows whatever HTML it is given, so HTML in the guidelines is escaped here."""
    html = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image").render(markdown)
    return f'<div class="guidelines">{html}</div>'
