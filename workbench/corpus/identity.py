"""What tells one paper from another: its DOI, and its wording apart from how a database spells it."""

import hashlib
import html
import re
import unicodedata
from urllib.parse import unquote

_DOI = re.compile(r"\b10\.\d+(?:\.\d+)*/\S+")
_HEADING = re.compile(r"(?:^|(?<=\. ))[A-Z][A-Za-z/&,]+(?: [A-Za-z/&,]+){0,4} ?: ")
_HEADING_WORD = re.compile(
    r"(?i)\b(?:background|objective|aim|purpose|introduction|method|methodology|design|result|finding|"
    r"discussion|conclusion|significance|unlabelled)s?\b"
)
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
# Web of Science and older PubMed records write these in ASCII.
_SYMBOLS = {"±": "+-", "≤": "<", "≥": ">", "×": "x", "≈": "~", "∼": "~", "Å": "angstrom", "−": "-", "–": "-"}
_SPELLED = (("degrees", ""), ("similarto", "~"), ("approximateto", "~"), ("centerdot", ""), ("lambda", "lamda"))
_LAYOUT = bytes(code for code in range(128) if not chr(code).isalnum() and chr(code) not in ".-+<>~%")
# A point or a dash says something only before a digit.
_PUNCTUATION = re.compile(rb"[.-](?!\d)")


def normalise_doi(written: str | None) -> str | None:
    """The bare DOI in a link or a citation. None for "N/A" and the like, which must not join papers."""
    found = _DOI.search(html.unescape(unquote(written or "")))
    return found[0].rstrip(".,;") if found else None


def fingerprint(text: str) -> bytes:
    """Equal for texts that differ only in spacing, case, punctuation, script marks and section headings."""
    if ": " in text:
        text = _HEADING.sub(lambda heading: "" if _HEADING_WORD.search(heading[0]) else heading[0], text)
    if not text.isascii():
        text = _NOT_ASCII.sub(lambda found: _spell(found[0]), text)
    skeleton = text.lower().encode(errors="replace").translate(None, _LAYOUT)
    for words, symbol in _SPELLED:
        skeleton = skeleton.replace(words.encode(), symbol.encode())
    return hashlib.blake2b(_PUNCTUATION.sub(b"", skeleton), digest_size=16).digest()


def text_id(text: str) -> str:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=6).hexdigest()


def _spell(character: str) -> str:
    if character in _SYMBOLS:
        return _SYMBOLS[character]
    name = unicodedata.name(character, "")
    if name.startswith("GREEK") and "LETTER" in name:
        return name.split()[-1]
    return "".join(part for part in unicodedata.normalize("NFKD", character) if part.isalnum())
