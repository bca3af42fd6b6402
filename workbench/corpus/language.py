"""Finding passages that are not in English, such as the translation that follows an abstract."""

import re
from functools import cache
from itertools import groupby
from typing import Any

# Nearly every English sentence has one of these, which spares it the far slower classifier.
_ENGLISH = frozenset(
    re.findall(
        r"\w+",
        """the of and with were that this these which from are has have been for by to its their our can into between
        using while when than both such also only under through within here show shows results however we""",
    )
)
_SENTENCE_END = re.compile(r"(?<=[.!?]) |(?<=。)")
SHORTEST_PASSAGE_BYTES = 120
HIGHEST_CHANCE_OF_ENGLISH = 0.001


def split_foreign(text: str) -> tuple[str, str]:
    """The text without its passages in other languages, and those passages."""
    if text.isascii() and sum(map(len, filter(_lacks_english_words, text.split(". ")))) < SHORTEST_PASSAGE_BYTES:
        return text, ""
    kept, removed = list[str](), list[str]()
    for is_doubtful, sentences in groupby(filter(None, _SENTENCE_END.split(text)), key=_lacks_english_words):
        run = list(sentences)
        if not is_doubtful or len(_words(run).encode()) < SHORTEST_PASSAGE_BYTES:
            kept += run
            continue
        # A terse English sentence may stand next to the translation.
        for is_english, alike in groupby(run, key=lambda sentence: _identifier().classify(sentence)[0] == "en"):
            passage = list(alike)
            (removed if not is_english and _is_foreign(_words(passage)) else kept).extend(passage)
    return (" ".join(kept).strip(), " ".join(removed).strip()) if removed else (text, "")


def _lacks_english_words(sentence: str) -> bool:
    return _ENGLISH.isdisjoint(sentence.lower().split())


def _words(sentences: list[str]) -> str:
    """Without formulae, numbers and abbreviations, which belong to no language."""
    return " ".join(word for word in re.findall(r"[^\W\d_]+", " ".join(sentences)) if word[1:] == word[1:].lower())


def _is_foreign(words: str) -> bool:
    if len(words.encode()) < SHORTEST_PASSAGE_BYTES:
        return False
    return bool(dict(_identifier().rank(words))["en"] < HIGHEST_CHANCE_OF_ENGLISH)


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
