"""HTML, JATS and MathML to plain text. Abstracts mix these with a bare "<", so only what must be a tag is one."""

import html
import re
from html.entities import html5

from lxml import etree
from lxml.html import defs

_ENTITY = re.compile(r"&(?:amp;)*(#\d{1,7}|#[xX][\da-fA-F]{1,6}|\w{2,32});")
_ATTRIBUTES = r"""(?:\s+[\w:.-]+\s*=\s*(?:"[^"<]*"|'[^'<]*'|[^\s"'<>]+))*+\s*"""
_TAG = re.compile(rf"<(?P<closing>/?)(?P<prefix>[a-zA-Z]+:)?(?P<name>[a-zA-Z][\w-]*){_ATTRIBUTES}(?P<empty>/?)>")
_CLOSING = re.compile(r"</(?:[a-zA-Z]+:)?([\w-]+)\s*>")
_HIDDEN = re.compile(
    r"<!--[^<]*?-->|<\?[a-zA-Z][^<>]*\?>|<!\[CDATA\[|\]\]>(?=\s*<)|<(script|style)\b[^<>]*>[^<]*</\1>", re.I
)
_MATH = re.compile(r"<((?:\w+:)?math)\b[^<>]*>(?:(?!<\1\b).)*?</\1>", re.S)
_TEX = re.compile(r"<((?:\w+:)?tex(?:-math)?)\b[^<>]*>((?:(?!<\1\b).)*?)</\1>", re.S)
_ALTERNATIVES = re.compile(r"<((?:\w+:)?alternatives)>(?:(?!<\1>).)*?</\1>", re.S)
_HEADING_END = re.compile(r"(?<=[\w)])\s*(?=</(?:\w+:)?(?:title|h[1-6])>\s*\S)", re.I)
# Crossref indents its XML, which puts a line break between a word and its script.
_INDENT_BEFORE_SCRIPT = re.compile(r"\n[ \t]*(?=<(?:\w+:)?(?:sub>|sup>[^<]*</[\w:]+>(?![A-Z])))")
_SCRIPTS = {"sub": "_{", "inf": "_{", "subscript": "_{", "sup": "^{", "superscript": "^{"}
_STYLED_SCRIPT = re.compile(
    r"""<span\b[^<>]*?(?:vertical-align:\s*|class=["'])(su[bp])(?:er)?(?:script)?\b(?!-)[^<>]*>([^<]*)</span>"""
)
# OSTI writes {sub 2}, EBSCO [sub 2], Inspec /sub 2/ and ProQuest sub(2). OpenAlex passes them all on.
_SPELLED_SCRIPT = re.compile(
    r"\{(su[bp]) ([^{}]{1,20})\}|\[(su[bp])(?:(?:er)?script)? ([^\[\]]{1,20})\]|/(su[bp]) ([^/\s]{1,20})/"
    r"| (sub|sup(?=er))(?:er)?\(((?=[^()]{0,20}[\d+])[^()\s]{1,20}|[a-z-])\)"
)
_SPELLED_HINT = re.compile(r"su(?:[bp] |b\(|per\(|bscript |perscript )")
_OPENING = re.compile(
    r"<(?P<name>[a-zA-Z][\w:-]*)(?P<formed>(?=\s*/?>|\s+(?:[\w:-]+\s*=|data-|hidden|download|itemscope)))?"
)
_VOID = {"br", "hr", "img", "wbr"}
_BLOCK = re.compile(
    r"p|para|simple-para|br|hr|div|h[1-6]|title|label|sec|section|article|abstract|abstracttext|blockquote|break"
    r"|[oud]l|li|d[dt]|list|list-item|table|t[rdh]|caption|figcaption|disp-formula"
)
_MATH_SCRIPTS = {"msub": "_", "msup": "^", "msubsup": "_^", "munder": "_", "munderover": "_^"}


def strip_markup(text: str) -> str:
    if "<" in text:
        text = _MATH.sub(_math, _ALTERNATIVES.sub(_one_alternative, text))
    if "&" in text:
        # Before the tags, because some databases escape those too.
        text = _ENTITY.sub(_character, text)
    if _SPELLED_HINT.search(text):
        text = _SPELLED_SCRIPT.sub(_script, text)
    if "<" not in text or ">" not in text:
        return text
    text = _STYLED_SCRIPT.sub(_script, text)
    text = _TEX.sub(_tex, _HIDDEN.sub("", _MATH.sub(_math, text)))
    text = _INDENT_BEFORE_SCRIPT.sub("", _HEADING_END.sub(":", text))
    closed = {name.lower() for name in _CLOSING.findall(text)}
    return _TAG.sub(lambda tag: _replace_tag(tag, closed), text)


def escape_comparisons(page: str) -> str:
    """A page in which the "<" of "T<Tg" is escaped, since an HTML parser would take what follows for a tag."""
    names = defs.tags | {name.lower() for name in _CLOSING.findall(page)}

    def escaped(opening: re.Match[str]) -> str:
        name = opening["name"].lower().rpartition(":")[2]
        is_formed = opening["formed"] is not None
        is_tag = (name in names and (len(name) > 1 or is_formed)) or (":" in opening["name"] and is_formed)
        return opening[0] if is_tag else f"&lt;{opening['name']}"

    return _OPENING.sub(escaped, page)


def element_markup(element: etree._Element | None) -> str:
    return "" if element is None else str(etree.tostring(element, encoding="unicode", with_tail=False))


def _character(entity: re.Match[str]) -> str:
    name = entity[1]
    return html.unescape(f"&{name};") if name.startswith("#") else html5.get(f"{name};", entity[0].replace("amp;", ""))


def _script(found: re.Match[str]) -> str:
    kind, content = (group for group in found.groups() if group is not None)
    return f"{_SCRIPTS[kind]}{content}}}"


def _replace_tag(tag: re.Match[str], closed: set[str]) -> str:
    name = tag["name"].lower()
    if name in _SCRIPTS and name in closed:
        return "" if tag["empty"] else "}" if tag["closing"] else _SCRIPTS[name]
    # <u> and <p> are also how physicists write a mean.
    starts_paragraph = name == "p" and tag.string[max(tag.start() - 3, 0) : tag.start()].rstrip()[-1:] in ".:>"
    if name in closed or name in _VOID or tag["prefix"] or tag["empty"] or starts_paragraph:
        return " " if _BLOCK.fullmatch(name) else ""
    return tag[0]


def _one_alternative(alternatives: re.Match[str]) -> str:
    found = _MATH.search(alternatives[0]) or _TEX.search(alternatives[0])
    return found[0] if found else alternatives[0]


def _tex(element: re.Match[str]) -> str:
    formula = element[2].rpartition(r"\begin{document}")[2].partition(r"\end{document}")[0].strip()
    return formula if formula.startswith(("$", r"\(", r"\[")) else f"${formula}$"


def _math(element: re.Match[str]) -> str:
    source = re.sub(r"(</?)\w+:", r"\1", element[0]).encode(errors="replace")
    root = etree.fromstring(source, etree.HTMLParser(encoding="utf-8", remove_comments=True))
    return _formula(root)


def _formula(element: etree._Element) -> str:
    name = element.tag
    if name in ("annotation", "annotation-xml", "mphantom"):
        return ""
    if name == "mspace":
        return " "
    parts = [_formula(child) for child in element]
    if not parts:
        return (element.text or "") if name == "mtext" else (element.text or "").strip()
    if name in _MATH_SCRIPTS:
        return parts[0] + "".join(
            f"{mark}{{{part}}}" for mark, part in zip(_MATH_SCRIPTS[name], parts[1:], strict=False)
        )
    if name == "mmultiscripts":
        names = [child.tag for child in element]
        split = names.index("mprescripts") if "mprescripts" in names else len(parts)
        return _scripts(parts[split + 1 :]) + parts[0] + _scripts(parts[1:split])
    if name == "mover":
        return parts[0] + "".join(part for part in parts[1:] if part.isalnum() and part.isascii())
    if name == "mfenced":
        return str(element.get("open", "(") + ",".join(parts) + element.get("close", ")"))
    if name in ("mfrac", "mroot") and len(parts) == 2:
        # Written as LaTeX, which the next step of cleaning turns into text.
        return rf"\frac{{{parts[0]}}}{{{parts[1]}}}" if name == "mfrac" else f"({parts[0]})^{{1/{parts[1]}}}"
    if name == "msqrt":
        return rf"\sqrt{{{''.join(parts)}}}"
    return (" " if name in ("mtable", "mtr") else "").join(parts)


def _scripts(parts: list[str]) -> str:
    return "".join(f"{'_^'[index % 2]}{{{part}}}" for index, part in enumerate(parts) if part)
