"""Finding the copyright line that a database puts before or after an abstract."""

import re

_YEAR = r"(?:19|20)\d\d\b"
_HOLDER = r"(?![MG]Pa|[MG]Hz|RPM)(?:[A-Z][a-z]{2}|[A-Z]{3}|[A-Z]\. ?[A-Z]|by |[Tt]he [Aa]uthor|Mc[A-Z])"
_START = re.compile(
    rf"""(?<![\w®])(?:
        (?:This[ ](?:journal|article)[ ]is[ ]|(?:Crown[ ]|Published[ ]{_YEAR}\.[ ])?(?i:copyright):?[ ]?)?
        (?:(?:[©Ⓒⓒ]|\(©\))[ ]?(?={_YEAR}|[A-Z]|by[ ]|the[ ]) | \([cC]\)[ ]?(?={_YEAR}[,.]?[ ]{_HOLDER}|The[ ]Author))
      | (?:Crown[ ])?(?:Copyright|COPYRIGHT):?[ ](?:c[ ]|\([cC]\)[ ]?)?(?={_YEAR})
      | Copyright[ ]\([cC]\)
      | (?<=\.[ ])c[ ](?={_YEAR}[ ]{_HOLDER})
      | \(Psyc(?:INFO|Info)[ ]Database[ ]Record
      | This[ ]article[ ]is[ ]protected[ ]by[ ]copyright
      | (?<=\.[ ])(?:Published[ ]by[ ](?:Elsevier|Oxford|Wiley|AIP)|All[ ]rights[ ]reserved)
    )""",
    re.X,
)
_HINTS = ("©", "(c)", "(C)", "opyright", "COPYRIGHT", "Ⓒ", "ⓒ", ". c 19", ". c 20", "Published by", "rights reserved")
_LEGAL = re.compile(
    r"(?i)rights reserved|\blicen[cs]ee?\b|published by|open.access|creative commons|by copyright|permissions?\b"
    r"|public domain|government work|on behalf of|commercial re-?use|doi\.org|prior to final|accuracy of the copy"
    r"|original published version|abstract may be abridged"
)
_JOINING_WORDS = frozenset(
    re.findall(r"\w+", "the and part authors author für der von del des sciences journal article this its")
)
_PUBLISHER = re.compile(
    r"(?:[^a-z]|[A-Z][a-z]+|\b(?:by|the|of|and|for|authors?|part|under exclusive licen[cs]e to)\b|\(s\)){0,150}?"
    r"(?:Ltd|Limited|Inc|LLC|B\.V|S\.A\.S|GmbH|AG|KGaA|Weinheim|IEEE|Chemical Society|Physical Society|of Chemistry"
    r"|Springer Nature|[Aa]uthors?(?:\(s\))?|Elsevier(?! [A-Z](?:td|nc|\.V|cience|asson))|[a-z]{3}(?=\.))"
    rf"(?: {_YEAR})?(?![a-z,]| &| and | Nature| Switzerland)\.?"
    r"(?: Published by [A-Z].{0,120}?(?:Ltd|Inc|B\.V|GmbH|[a-z]{3}(?=\.))\.?| Licensee [^.]+\.)?"
    r"(?: ?All rights reserved\.?)?"
)
LONGEST_LINE = 700


def split_copyright(text: str) -> tuple[str, str]:
    """The text without its copyright lines, and those lines."""
    if not any(hint in text for hint in _HINTS):
        return text, ""
    kept, removed, position = [], [], 0
    for start in _START.finditer(text):
        if start.start() >= position and (end := _line_end(text, start)):
            kept.append(text[position : start.start()].strip())
            removed.append(text[start.start() : end])
            position = end
    return " ".join(filter(None, [*kept, text[position:].strip()])), " ".join(removed)


def _line_end(text: str, start: re.Match[str]) -> int | None:
    if len(text) - start.start() <= LONGEST_LINE:
        line = text[start.start() :]
        is_item_of_list = line.startswith("(c)") and "(b)" in text and text[: start.start()].rstrip()[-1:] != "."
        sentences = re.split(r"(?<=\.)(?= |[A-Z][a-z])", line)
        if start.start() and all(map(_is_legal, sentences)) and (not is_item_of_list or _LEGAL.search(line)):
            return len(text)
    # The abstract goes on, perhaps with no full stop between, so only what plainly names a publisher is taken.
    opens_sentence = text[max(start.start() - 2, 0) : start.start()].rstrip()[-1:] in "."
    publisher = _PUBLISHER.match(text, start.end()) if opens_sentence else None
    return publisher.end() if publisher else None


def _is_legal(sentence: str) -> bool:
    """Whether it holds a legal phrase, or only names and dates as a publisher's name and a citation do."""
    words = re.findall(r"(?<![\w./-])[a-zü]{3,}\b(?![./:]\S)", sentence)
    return bool(_LEGAL.search(sentence)) or _JOINING_WORDS.issuperset(words)
