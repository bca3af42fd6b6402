"""One plain spelling for the many ways that text writes numbers and units, with a way back to the text."""

import re
from bisect import bisect_right

_LOOK_ALIKES = {
    "-": "−–—‒―‐‑﹣－˗➖",
    "+": "＋﹢",
    " ": "\u00a0\u2002\u2003\u2005\u2006\u2007\u2008\u2009\u200a\u202f\u3000\t\n\r",
    "°": "º˚∘◦",
    "μ": "µ",
    "Ω": "\u2126",
    "K": "\u212a",
    "Å": "\u212b",
    "×": "✕⨯",
    "·": "∙⋅•‧・∗",
    "/": "⁄∕",
    "~": "∼≈≃≅～˜",
    "%": "％",
    "≥": "⩾≧≳",
    "≤": "⩽≦≲",
    ">": "＞≫",
    "<": "＜≪",
    "±": "∓",
    "'": "’′",
}
_SINGLE = {character: plain for plain, characters in _LOOK_ALIKES.items() for character in characters}
_SINGLE |= {"℃": "°C", "℉": "°F", "\u200b": "", "\u00ad": "", "\u2060": ""}
_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺", "0123456789-+")
_SIGNS = re.escape("-+" + _LOOK_ALIKES["-"])
_COMMANDS = {
    **dict.fromkeys(("sim", "approx", "simeq", "cong", "thicksim", "textasciitilde"), "~"),
    **dict.fromkeys(("ge", "geq", "geqslant", "gtrsim"), "≥"),
    **dict.fromkeys(("le", "leq", "leqslant", "lesssim"), "≤"),
    **dict.fromkeys(("circ", "deg", "degree", "textdegree"), "°"),
    **dict.fromkeys(("mu", "upmu", "textmu", "micro"), "μ"),
    **dict.fromkeys(("rm", "mathrm", "text", "textrm", "mbox", "it", "bf", "mathbf", "left", "right", "unit"), ""),
    **dict.fromkeys(("SI", "si", "num", "qty"), ""),
    **dict.fromkeys(",;: ", " "),
    **{"times": "×", "cdot": "·", "pm": "±", "Omega": "Ω", "AA": "Å", "%": "%", "!": "", "gg": ">", "ll": "<"},
    **{"gt": ">", "lt": "<", "square": "□", "Box": "□", "celsius": "°C", "kelvin": "K", "percent": "%"},
}
# Every alternative opens with one of a few characters, which lets the search skip ordinary prose quickly.
_SPECIAL = re.compile(
    rf"""(?=[\^_\\${{}}°+<>\t\n\r\x80-\U0010ffff-])(?:
      (?P<degree>(?:\^\ ?\{{?\ ?(?:\\circ|[o°∘◦]|0(?=\}}\ ?C\b))\ ?\}}?|[°º˚∘◦]|⁰(?=C\b))(?:[ $]{{1,3}}(?=[CF]\b))?)
    | \^\ ?\{{(?P<braced>\ ?[{_SIGNS}]?\ ?[\d./]{{0,5}}\ ?)\}}(?:\^\{{(?P<continued>\d)\}})?
    | <sup>(?P<tagged>[{_SIGNS}]?\d{{1,3}})</sup>
    | (?P<minus>−\ (?=\d))
    | (?P<raised>[⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺]+)
    | (?P<lowered>_\ ?\{{[^{{}}]{{0,40}}\}})
    | \\(?P<command>[A-Za-z]+|[,;:!%\ ])(?:(?<=mu)\ |(?<=rm)\ )?
    | (?P<plus_minus>\+\ ?/?\ ?[-−–](?=[ $\d])|\+/\ (?=\ ?\d))
    | (?P<bound>[<>]\ ?=)
    | (?P<comma>\{{,\}})
    | (?P<dash>--(?=[ $]?\d))
    | (?P<markup>[${{}}])
    | [{re.escape("".join(_SINGLE))}]
    )""",
    re.VERBOSE,
)


class PlainText:
    """Superscripts become `^-3`, subscripts `_`, LaTeX its symbols, and look-alike characters one of their kind."""

    def __init__(self, text: str, start: int, end: int) -> None:
        pieces: list[str] = []
        self._starts = [0]
        self._origins = [(start, start, 0)]
        copied, length = start, 0
        for match in _SPECIAL.finditer(text, start, end):
            plain = _respell(match)
            pieces += (text[copied : match.start()], plain)
            length += match.start() - copied
            self._starts.append(length)
            self._origins.append((match.start(), match.end(), len(plain)))
            length += len(plain)
            copied = match.end()
        self.text = "".join(pieces) + text[copied:end]

    def origin(self, start: int, end: int) -> tuple[int, int]:
        """Where a stretch of the plain text stands in the original."""
        return self._character(start)[0], self._character(end - 1)[1]

    def _character(self, position: int) -> tuple[int, int]:
        index = bisect_right(self._starts, position) - 1
        start, end, length = self._origins[index]
        beyond = position - self._starts[index] - length
        return (start, end) if beyond < 0 else (end + beyond, end + beyond + 1)


def _respell(match: re.Match[str]) -> str:
    written = match[0]
    match match.lastgroup:
        case None:
            return _SINGLE[written]
        case "degree":
            return "°"
        case "braced" | "continued" | "tagged":
            exponent = (match["tagged"] or match["braced"]).replace(" ", "") + (match["continued"] or "")
            return "^" + _SINGLE.get(exponent[:1], exponent[:1]) + exponent[1:]
        case "raised":
            return "^" + written.translate(_RAISED)
        case "command":
            return _COMMANDS.get(match["command"], written)
        case "bound":
            return "≥" if written[0] == ">" else "≤"
        case "dash":
            # "5--10" is LaTeX's range, but in "-5--10" the second dash is a sign.
            return (
                "--"
                if re.search(r"(?<![\d}])[-−][\d.]+ ?$", match.string[max(match.start() - 9, 0) : match.start()])
                else "-"
            )
        case group:
            return {"lowered": "_", "plus_minus": "±", "minus": "-", "comma": ",", "markup": ""}[group]
