"""Which abstracts are worth tagging."""

from collections.abc import Callable

from guidelines.ontology import Ontology

FILTERS: dict[str, Callable[[str, Ontology], bool]] = {
    "none": lambda text, ontology: True,
    # Shetty et al. keep abstracts with "poly", which misses those on PMMA, Nafion or chitosan.
    "paper": lambda text, ontology: any(word in text.lower() for word in ontology.candidate_words or [""]),
}
DEFAULT_FILTER = "none"
