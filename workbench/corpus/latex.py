"""LaTeX, as it is found in abstracts, to plain text.

The symbols are pylatexenc's. Its converter is not used: an abstract is not valid LaTeX, and read as such it loses
everything after a "%", its prices' dollar signs and any macro of the author's own. Here what is not known stays.
"""

import re
import unicodedata
from functools import lru_cache

from pylatexenc.latex2text import get_default_latex_context_db

_SYMBOLS: dict[str, str] = {
    spec.macroname: spec.simplify_repl
    for spec in get_default_latex_context_db().iter_macro_specs()
    if isinstance(spec.simplify_repl, str) and not re.search("[%<].", spec.simplify_repl)
}
_SYMBOLS |= {name: name for name in re.findall(r"\w+", "cosh sinh tanh coth cot det gcd arg mod dim Re Im Tr")}
_SYMBOLS |= {character: character for character in "%&#$_{}"} | dict.fromkeys(("-", "/", "!", "@"), "")
_SYMBOLS |= dict.fromkeys((" ", "\n", "\\", ";", ":", "n", "newline", "par"), " ") | {
    ",": "\u2009",
    "thinspace": "\u2009",
}
_SYMBOLS |= {"deg": "°", "degree": "°", "lt": "<", "gt": ">", "textless": "<", "textgreater": ">", "over": "/"}
_SYMBOLS |= {"|": "‖", "ne": "≠", "dag": "†", "hyp": "-", "slash": "/", "colon": ":", "lbrace": "{", "rbrace": "}"}
_SYMBOLS |= {"alt": "≲", "agt": "≳", "bot": "⊥", "textquotesingle": "'", "textunderscore": "_", "textpm": "±"}
# The names that siunitx gives to units and prefixes.
_UNITS = dict(
    re.findall(
        r"(\w+)=(\S+)",
        """femto=f pico=p nano=n micro=μ milli=m centi=c kilo=k mega=M giga=G tera=T meter=m metre=m gram=g second=s
        kelvin=K celsius=°C degreeCelsius=°C percent=% electronvolt=eV watt=W joule=J volt=V ampere=A ohm=Ω siemens=S
        farad=F hertz=Hz pascal=Pa newton=N tesla=T mole=mol liter=L litre=L angstrom=Å minute=min hour=h per=/
        decibel=dB squared=^{2} cubed=^{3} nm=nm um=μm mm=mm cm=cm eV=eV meV=meV GHz=GHz THz=THz""",
    )
)
_STYLE = re.compile(
    r"math(?:rm|bf|it|sf|tt|cal|bb|scr|frak|normal|bit|op|rel|bin)|text(?:rm|bf|it|sf|tt|sc|sl|up|normal)?|emph|mbox"
    r"|hbox|boldsymbol|bm|pmb|Bbb|operatorname|ensuremath|underline|smash|num|url|rm|bf|it|sf|tt|sl|sc|em|cal"
    r"|(?:display|text|script|scriptscript)style|left|right|[bB]igg?[lr]?|(?:no)?limits|noindent|nobreakdash|xspace"
)
_ACCENTS = {"'": "\u0301", "`": "\u0300", '"': "\u0308", "^": "\u0302", "~": "\u0303", "=": "\u0304", ".": "\u0307"}
_ACCENTS |= {"c": "\u0327", "v": "\u030c", "H": "\u030b", "u": "\u0306", "r": "\u030a", "k": "\u0328"}
_ACCENTS |= {"bar": "\u0304", "overline": "\u0304", "hat": "\u0302", "widehat": "\u0302", "tilde": "\u0303"}
_ACCENTS |= {"widetilde": "\u0303", "dot": "\u0307", "ddot": "\u0308", "vec": "\u20d7", "mathring": "\u030a"}
_ACCENTS |= {"acute": "\u0301", "check": "\u030c"}


def _group(depth: int) -> str:
    inner = f"|{_group(depth - 1)}" if depth else ""
    return rf"\{{(?:[^{{}}\\]++|\\.{inner})*+\}}"


_GROUP = _group(5)
_ARGUMENT = rf"\s*+(?:{_GROUP}|\\[a-zA-Z]++|[^\s{{}}\\$])"
_END = "(?![a-zA-Z])"
_NUMBER = r"[-+−]?\d++(?:\.\d++)?"
_MACROS = rf"""
    \\(?:
        [dtcs]?(?:nice)?frac{_END}(?P<over>{_ARGUMENT})(?P<under>{_ARGUMENT})
      | sqrt(?:\[(?P<degree>\w+)\])?(?P<root>{_ARGUMENT})
      | text(?P<text_mark>sub|super)script(?P<text_script>{_GROUP})
      | (?:SI|qty)(?:range(?P<low>{_GROUP}))?(?P<amount>{_GROUP})(?P<amount_unit>{_GROUP})
      | (?:si|unit)(?P<unit>{_GROUP})
      | c[eh](?P<formula>{_GROUP})
      | unicode\{{x(?P<code>[\dA-Fa-f]{{2,4}})\}}
      | cite[pt]?(?P<citation>{_GROUP})
      | (?:textcolor|href){_GROUP}(?P<shown>{_GROUP})
      | (?P<unseen>color|label|[hv]space|phantom){_GROUP}
      | (?P<split_name>[bkr]\{{(?:eta|appa|ho)\}})
      | (?P<accent>['`"^~=.](?=[{{a-zA-Z\\])(?!(?<=~)[a-z]{{2}}\b)|(?:{"|".join(filter(str.isalpha, _ACCENTS))}){_END})
        (?P<accented>{_ARGUMENT})
      | (?P<name>[a-zA-Z]++|.)(?P<gap>\{{\}}|[ ]*+)(?P<arguments>(?:{_GROUP})*+)
    )"""
_IN_MATH = re.compile(
    rf"""{_MACROS}
    | (?P<mark>[_^])\s*+(?P<script>{_GROUP}|{_NUMBER}|\\[a-zA-Z]++(?:{_GROUP})?|[^\s{{}}\\])
    | (?P<group>{_GROUP})
    | (?P<tie>[~$])""",
    re.X | re.S,
)
# The look-ahead lets the search pass quickly over plain prose.
_IN_TEXT = re.compile(
    rf"""(?=[\\$_^{{~:])(?:
      (?P<address>://[^\s{{}}]+)
    | \$\$(?P<display>[^$]++)\$\$ | \\[(\[](?P<inline>(?:[^\\]++|\\[^()\[\]])++)\\[)\]]
    | \$(?P<math>(?:[^$\\]++|\\.)++)\$
    | {_MACROS}
    | (?P<mark>[_^])(?P<script>
          {_GROUP} | (?<=\^){_NUMBER}
        | (?:(?<=[A-Z)]_)|(?<=[A-Z][a-z]_))(?<![A-Z]{{3}}_)\d++(?:\.\d++)?(?![a-z])
        | (?<=\b[A-Za-z]_)[A-Za-z]{{1,3}}\b
      )
    | (?P<group>(?=\{{(?:\\|\$|,\}})){_GROUP})
    | (?P<tie>(?<=[\d.$}}])~(?=[A-Za-z\\\[(%°]|\$\\(?!sim|approx))|(?<=[a-z]{{2}})~(?=[A-Za-z\\\[($])|(?<=\d)~(?=\$\D))
    )""",
    re.X | re.S,
)
_SIGNS = "\\$_^~"
_PROSE = re.compile(r"(?<![\\\w])[a-z]{2,},? [a-z]{2,},? [a-z]{2,}")
_COUNT_IN_FORMULA = re.compile(r"(?<=[A-Za-z)\]])\d+(?:\.\d+)?(?![\d.]*[+-](?!\w))")


def strip_latex(text: str) -> str:
    if not any(sign in text for sign in _SIGNS):
        return text
    pieces, position = [], 0
    while found := _IN_TEXT.search(text, position):
        pieces.append(text[position : found.start()])
        if found["math"] and _is_price(found["math"], text[found.end() : found.end() + 1]):
            pieces.append("$")
            position = found.start() + 1
        else:
            pieces.append(_convert(found, in_math=False))
            position = found.end()
    return "".join(pieces) + text[position:]


def _is_price(between: str, following: str) -> bool:
    """Whether two dollar signs only happen to have this between them, as in "$5 or $10"."""
    if not (between[0].isdigit() or between[0] in " /).,"):
        return False
    if re.search(r"[\\^_={]", between):
        return bool(_PROSE.search(re.sub(_GROUP, "", between)))
    return following.isdigit() or bool(re.search(r"\s[a-z]{2,}\W*\s", between))


@lru_cache(maxsize=2**14)
def _math(source: str) -> str:
    text = _IN_MATH.sub(lambda found: _convert(found, in_math=True), source)
    return re.sub(r"(?<=\S) +(?=[_^]\{[^∘])", "", text)


def _argument(source: str, in_math: bool = True) -> str:
    source = source.strip()
    inner = source[1:-1] if source.startswith("{") else source
    return _math(inner) if in_math else strip_latex(inner)


def _convert(found: re.Match[str], in_math: bool) -> str:
    """The text for one match, by the last group that took part in it."""
    kind = found.lastgroup or ""
    source = found[kind]
    match kind:
        case "math" | "display" | "inline":
            is_mixed_number = found.string[found.start() - 1 : found.start()].isdigit() and re.match(
                r"\\[a-z]*frac", source
            )
            return f" {_math(source)}" if is_mixed_number else _math(source)
        case "arguments":
            return _macro(found, in_math)
        case "script":
            return f"{found['mark']}{{{_argument(source)}}}"
        case "text_script":
            return f"{'_' if found['text_mark'] == 'sub' else '^'}{{{_argument(source, in_math)}}}"
        case "group" | "shown":
            return _argument(source, in_math)
        case "tie":
            return " " if source == "~" else ""
        case "under":
            return _fraction(found)
        case "root":
            radicand = _enclosed(_argument(source))
            return f"{radicand}^{{1/{found['degree']}}}" if found["degree"] else f"√{radicand}"
        case "amount_unit":
            low = f"{_argument(found['low'])} to " if found["low"] else ""
            return f"{low}{_argument(found['amount'])} {_unit(source)}"
        case "unit":
            return _unit(source)
        case "formula":
            return _math(_COUNT_IN_FORMULA.sub(r"_{\g<0>}", source[1:-1]))
        case "code":
            return chr(int(source, 16))
        case "citation":
            return f"[{source[1:-1]}]"
        case "unseen":
            return " " if source == "hspace" else ""
        case "split_name":
            # arXiv writes β, κ and ρ as \b{eta}, \k{appa} and \r{ho}.
            return _SYMBOLS[re.sub("[{}]", "", source)]
        case "accented":
            letters = _argument(source).replace("ı", "i")
            return letters + _ACCENTS[found["accent"]] if letters else found["accent"]
    return found[0]


def _macro(found: re.Match[str], in_math: bool) -> str:
    name, gap = found["name"], found["gap"].strip("{}")
    groups = [_argument(group, in_math) for group in re.findall(_GROUP, found["arguments"], re.S)]
    arguments = "".join(groups)
    if _STYLE.fullmatch(name):
        return arguments
    symbol = " " if name == "~" else _SYMBOLS.get(name, _UNITS.get(name) or _greek(name))
    if symbol is None:
        return f"\\{name}{found['gap']}" + "".join(f"{{{group}}}" for group in groups)
    following = arguments or found.string[found.end() : found.end() + 1]
    is_prefix = symbol in "μµ" or (in_math and len(symbol) == 1 and unicodedata.category(symbol) in ("Ll", "Lu"))
    if is_prefix and (following.isalpha() or (following == "\\" and symbol in "μµ")):
        gap = ""
    return symbol + gap + arguments


def _greek(name: str) -> str | None:
    r"""The letter for \upmu, \textalpha and their like."""
    letter = _SYMBOLS.get(re.sub("^(?:up|Up|text|var)", "", name), "")
    return letter if len(letter) == 1 else None


def _fraction(found: re.Match[str]) -> str:
    fraction = f"{_enclosed(_argument(found['over']))}/{_enclosed(_argument(found['under']))}"
    if re.match(r"\s*[\^_]|\w|\\[a-zA-Z]", found.string[found.end() : found.end() + 3]):
        fraction = f"({fraction})"
    return f" {fraction}" if found.string[found.start() - 1 : found.start()].isdigit() else fraction


def _enclosed(term: str) -> str:
    term = term.strip()
    return term if re.fullmatch(r"√?(?:[\d.]+|[^\W\d_]+)(?:[_^]\{[^{}]*\})*", term) else f"({term})"


def _unit(source: str) -> str:
    source = re.sub(r"\\(square|cubic)\s*((?:\\[a-z]+i)?\\\w+)", lambda m: f"{m[2]}^{2 + (m[1] == 'cubic')}", source)
    return _argument(source)
