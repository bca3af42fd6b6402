"""One spelling for characters that look alike, and for sub- and superscripts."""

import re
import unicodedata
from functools import cache

import ftfy

# An em dash stays: as "-" it would make the number after it negative.
_LOOK_ALIKES = {
    "-": "‐‑‒–−﹣⁃˗",
    "'": "‘’‚‛′ʹʼ´",
    '"': "“”„‟",
    "''": "″",
    "~": "∼˜〜⁓",
    "°": "˚º",
    "·": "∙⋅⸱・",
    "×": "✕⨯╳",
    "≤": "⩽≦",
    "≥": "⩾≧",
    "/": "⁄∕",
    "*": "∗",
    "Δ": "∆",
    "ε": "ɛ",
    "—": "―",
    "": "\xad\u200b\u200c\u200d\u200e\u200f\u2060\u2061\u2062\u2063\ufeff",
}
_USUAL = {character: usual for usual, characters in _LOOK_ALIKES.items() for character in characters}
# Word's Symbol font, pasted as text, leaves private characters.
_USUAL |= dict(zip("\uf02d\uf061\uf062\uf06d\uf0a3\uf0b0\uf0b1\uf0b3\uf0b4", "-αβμ≤°±≥×", strict=True))
_GARBLED = re.compile(r"[\x80-\x9fÂÃÎÏâ]")
# Read as one, "Å²" would pass for a wrongly decoded letter.
_AFTER_ANGSTROM = re.compile("(?<=Å)(?=[²³¹·±])")
_UNUSUAL = re.compile(r"[^ -~]")
_DIGIT_GROUPS = re.compile(r"[\u2009\u202f](?<=\d.)(?=\d{3}(?!\d))")
_SCRIPT_MARKS = {"<super>": "^", "<sub>": "_"}
_PADDED_SCRIPT = re.compile(r"([_^])\{( *+)([^{}]*?)( *)\}")
_SPLIT_SCRIPT = re.compile(r"([_^])\{[^{}]*\}(?:\1\{[^{}]*\})+")
_DECIMAL_SCRIPT = re.compile(r"([_^])\{([^{}]*\d)\}[.·]\1\{(?=\d)")
_SPACED_SIGN = re.compile(r"(?<=\^\{[-+]) (?=\d)")
# Scopus often puts a space before a script. That before an isotope's mass number, or a script that leads a name, stays.
_DETACHED_SCRIPT = re.compile(
    r"""[ ](?<=[\w)\]}][ ])(?:
        (?=_\{)(?!(?<=[a-z]{2}[ ])_\{\w+\}[A-Z])
      | (?=\^\{)(?:(?<=\b10[ ])|(?<=\bm[ ])|(?<=\b[cdmnμ]m[ ])|(?!\^\{[\d,]+m?\}[ ]?[A-Z]|\^\{[a-z]\}[A-Z]))
    )""",
    re.X,
)
_RAISED_DEGREE = re.compile(r"\^\{(?:[∘°◦○]\}|[oO]\}(?= ?[CF]\b)|(?<=[\d ]..)(?<!\b10..)0\}(?=C\b))")
_DEGREE_SCALE = re.compile(r"[°∘◦] *(?=C\b)|(?<= )\u030a(?=C\b)|° +(?=F\b)")


def mend_encoding(text: str) -> str:
    """Undo a wrong decoding that came before the export, as in "25 Â°C"."""
    if text.isascii() or not _GARBLED.search(text):
        return text
    return "".join(map(ftfy.fix_encoding, _AFTER_ANGSTROM.split(text)))


def unify_characters(text: str) -> str:
    if not (text.isascii() and text.isprintable()):
        text = unicodedata.normalize("NFC", _DIGIT_GROUPS.sub("", text))
        text = _UNUSUAL.sub(lambda found: _usual(found[0]), text)
    if "{" in text:
        text = _PADDED_SCRIPT.sub(_trim_script, text)
        if "}_{" in text or "}^{" in text or "}." in text or "}·" in text:
            text = _DECIMAL_SCRIPT.sub(r"\1{\2.}\1{", text)
            text = _SPLIT_SCRIPT.sub(lambda found: found[0].replace(f"}}{found[1]}{{", ""), text)
        text = _RAISED_DEGREE.sub("°", text)
        if " _{" in text or " ^{" in text:
            text = _DETACHED_SCRIPT.sub("", text)
        if "{- " in text or "{+ " in text:
            text = _SPACED_SIGN.sub("", text)
    if not text.isascii():
        text = _DEGREE_SCALE.sub("°", text)
    return " ".join(text.split()) if "  " in text else text.strip()


def _trim_script(script: re.Match[str]) -> str:
    mark, before, content, after = script.groups()
    if not content:
        return before
    return f"{content if set(content) <= set(chr(39) + '®™') else f'{mark}{{{content}}}'}{after}"


@cache
def _usual(character: str) -> str:
    if character in _USUAL:
        return _USUAL[character]
    category = unicodedata.category(character)
    if category == "Cc" or character.isspace():
        return " "
    if category == "Cs":
        return "\ufffd"
    kind = unicodedata.decomposition(character).partition(" ")[0]
    # Unfolded, 1½ would read as 11/2.
    if kind in ("<fraction>", "<circle>") or character in "™℠":
        return character
    plain = "".join(_USUAL.get(part, part) for part in unicodedata.normalize("NFKC", character))
    if kind == "<square>":
        return re.sub(r"\d$", r"^{\g<0>}", plain)
    return f"{_SCRIPT_MARKS[kind]}{{{plain}}}" if kind in _SCRIPT_MARKS else plain
