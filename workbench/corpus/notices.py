"""Telling papers from errata, notices and placeholders."""

import re
from collections.abc import Iterable

_PLACEHOLDER = re.compile(
    r"""(?ix)\W*(?:
        n\W?a|nan|none|null|nil|unknown|missing|tb[ad]|(?:graphical[ ])?abstract
      | (?:not[ ]|un)(?:available|applicable|provided)
      | not[ ]specified|no[ _](?:abstract|data)|\d+|\#(?:name|value|ref)|see[ ]full[ ]?text|abstract[ ]from[ ]\w+
      | (?:figure|image|formula):[ ]see[ ]text
      | (?:there[ ]is[ ]|this[ ]\w+[ ](?:has|contains)[ ])?no[ ](?:abstract|summary)\b[a-z ]{0,50}
      | (?:an[ ]|the[ ])?abstract[ ](?:is[ ])?(?:not[ ]|un)(?:available|provided|required|found)\b.{0,200}
      | this[ ]\w+[ ]does[ ]not[ ]have[ ]an[ ]abstract|without[ ]abstract|abstract[ ](?:is[ ])?missing
      | \[?(?:figure|image)[ ]not[ ]available:[ ]see[ ]fulltext|international[ ]audience
    )?\W*"""
)
_NOTICE_TYPE = re.compile(
    r"announcement|bookreview|(?:published)?erratum|correction(?:addition)?|editorialnotes?|news(?:item)?|events?"
    r"|acknowledge?ments?|retract(?:ion|ed)(?:(?:of)?publication|notice)?|conferencereview"
)
_MEETING = r"(?:conference|symposium|workshop)s?"
_WHOSE = r"(?:(?:guest|invited|editorial|(?:editor|author|publisher)(?:'s|s'|s)?|special[ ]issue)[ ]){1,3}"
_ORDINAL = r"(?:\d+(?:st|nd|rd|th)|first|second|third|[a-z-]+th)"
# A word counts only where a notice puts it: "Correction of aberrations" and "Retraction of a film" are papers.
_NOTICE_TITLE = re.compile(
    rf"""(?ix)^\W*(?:
        (?:{_WHOSE})?(?:erratum|errata|corrigendum|corrigenda|foreword|in[ ]memoriam|obituary|retracted[ ]article)\b
      | {_WHOSE}(?:comment(?:ary|s)?|preface)\b | (?:editorial[ ])?expression[ ]of[ ]concern
      | additions?(?:[ ]and[ ]|[ ]?/[ ]?)corrections?(?:\W*$|[ ]?:|[ ]to[ ]") | corrections\W*$
      | correction[ ]for[ ].{{0,30}}\bet[ ]al\b | memorial[ ](?:to|for)[ ](?-i:[A-Z][a-z.]+[ ][A-Z])
      | (?:author|publisher)(?:'s)?[ ](?:correction|note)\b
      | (?:correction|retraction|retracted|withdrawn|comments?|commentary|prelude|preface|memorial|{_MEETING})
        (?:[ ](?:notice|note|report|summary))?(?:[ ](?:to|for|of|on))?(?:\W*$|[ ]?[:."`\[(]|[ ]['—-])
      | (?:notice|statement)[ ]of[ ]retraction | retraction[ ](?:notice|note)
      | correction[ ]to[ ](?!scaling|(?-i:the|THE)\b)
      | (?:a[ ])?(?:comment|commentary)[ ]on\b | comments[ ]on[ ](?:the|a|an)[ ](?:recent[ ])?(?:paper|article)\b
      | (?:{_WHOSE})?(?:reply|response)[ ]to[ ].{{0,40}}\bcomment
      | (?:preface|prelude)[ ](?:to|for)[ ].{{0,40}}\b(?:issue|section|volume|proceedings|{_MEETING})
      | {_MEETING}[ ](?:on|report|proceedings|summary|overview|calendar|diary|announcement|programm?e?)s?\b
      | special[ ](?:issue|section)\b.{{0,80}}\b{_MEETING}\b
      | (?:proceedings|report|summary|highlights|(?:selected[ ])?papers)[ ](?:of|on|from)[ ].{{0,80}}\b{_MEETING}\b
      | (?:the[ ])?(?:\d+(?:st|nd|rd|th)|\d{{4}}|international|annual)[ ](?:[\w/&-]+[ ]){{0,6}}{_MEETING}\b
      | (?:the[ ])?(?:{_ORDINAL}|(?-i:[A-Z][A-Z-]{{2,}}))[ ](?:[\w/&-]+[ ]){{0,4}}{_MEETING}(?:[ ]on\b|(?:[ ]\w)?\W*$)
      | (?:[\w.]+[ ]){{0,4}}memorial[ ](?:issue|symposium|tribute|volume)
    )"""
)
# Web of Science and some journals put the sign after the title of the paper concerned.
_NOTICE_ENDING = re.compile(
    r"""(?ix) \((?:retraction[ ]of[ ])?vol\.?[ ]\d+,[ ](?:pg|art\.?[ ]no\.?|artn?)[ ] | \(retracted[ ]article\b
    | (?:[:.][ ]|[ ]-[ ]|—[ ]?|[(\[])
      (?:erratum|errata|corrigendum|correction|retraction|retracted|comment(?:ary)?|foreword)\W*$"""
)
LONGEST_PLACEHOLDER = 250


def is_placeholder(text: str) -> bool:
    return len(text) <= LONGEST_PLACEHOLDER and bool(_PLACEHOLDER.fullmatch(text))


def is_notice(title: str, types: Iterable[str]) -> bool:
    kinds = (re.sub("[^a-z]", "", kind) for listed in types for kind in listed.lower().split(";"))
    return any(map(_NOTICE_TYPE.fullmatch, kinds)) or bool(_NOTICE_TITLE.match(title) or _NOTICE_ENDING.search(title))
