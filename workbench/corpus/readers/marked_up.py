"""XML exports, and single web pages."""

import html
import re
from collections.abc import Iterator
from typing import IO, NamedTuple

import lxml.html
from lxml import etree

from guidelines.errors import UserError
from workbench.corpus.markup import element_markup, escape_comparisons
from workbench.corpus.readers.entries import Entry, year_in


class _Paths(NamedTuple):
    """Where a record keeps each field. Of the paths with | between them, the first that finds something counts."""

    text: str
    title: str
    doi: str
    year: str
    type: str


_CROSSREF = _Paths("{*}abstract", "{*}titles/{*}title", "{*}doi_data/{*}doi", "{*}publication_date/{*}year", "type")
_RECORDS = {
    "PubmedArticle": _Paths(
        "*/Article/Abstract/AbstractText|*/OtherAbstract/AbstractText",
        "*/Article/ArticleTitle",
        "PubmedData/ArticleIdList/ArticleId[@IdType='doi']|*/Article/ELocationID[@EIdType='doi']",
        "*/Article/Journal/JournalIssue/PubDate",
        "*/Article/PublicationTypeList/PublicationType",
    ),
    "PubmedBookArticle": _Paths(
        "*/Abstract/AbstractText",
        "*/ArticleTitle|*/Book/BookTitle",
        "*/ArticleIdList/ArticleId[@IdType='doi']",
        "*/Book/PubDate",
        "*/PublicationType",
    ),
    "journal_article": _CROSSREF,
    "conference_paper": _CROSSREF,
    "article-meta": _Paths(
        "{*}abstract", "{*}title-group/{*}article-title", "{*}article-id[@pub-id-type='doi']", "*/{*}year", "*//subject"
    ),
    "record": _Paths("abstract", "titles/title", "electronic-resource-num", "dates/year", "work-type"),  # EndNote
}
_SURROUNDINGS = "//script | //style | //noscript | //template | //nav | //footer | //aside | //comment()"


def read_xml(stream: IO[bytes], head: str) -> Iterator[Entry]:
    if "<!ENTITY" in head:
        raise UserError("it declares XML entities, which are not read. Remove the declarations, or export it again.")
    tags = [f"{{*}}{name}" for name in _RECORDS]
    number = 0
    try:
        for _, record in etree.iterparse(stream, tag=tags, resolve_entities=False, load_dtd=False, no_network=True):
            # Crossref's harvesting service wraps each work in a <record> of its own.
            if etree.QName(record).localname != "record" or record.find("titles") is not None:
                number += 1
                yield _entry(f"record {number}", record)
            record.clear()
            for element in (record, *record.iterancestors()):
                while element.getprevious() is not None and element.getparent() is not None:
                    del element.getparent()[0]
    except etree.XMLSyntaxError as error:
        raise UserError(f"it is not valid XML ({error.msg}). Export it again.") from error
    if not number:
        raise UserError("it is XML, but holds no PubMed, Crossref, JATS or EndNote records. Export RIS or CSV instead.")


def _entry(place: str, record: etree._Element) -> Entry:
    def find(paths: str) -> list[etree._Element]:
        return next(filter(None, map(record.findall, paths.split("|"))), [])

    def texts(paths: str) -> list[str]:
        return [" ".join(element.itertext()).strip() for element in find(paths)]

    for style in record.iter("style"):  # how EndNote marks a script
        style.tag = next((face for face in ("subscript", "superscript") if face in style.get("face", "")), "span")
    paths = _RECORDS[etree.QName(record).localname]
    parts = find(paths.text)
    parts = [part for part in parts if not part.get("abstract-type")] or parts  # not the graphical one
    return Entry(
        place,
        text=" ".join(_heading(part) + element_markup(part) for part in parts),
        doi=next(iter(texts(paths.doi)), ""),
        title="".join(map(element_markup, find(paths.title)[:1])),
        year=year_in(" ".join(texts(paths.year))),
        types=tuple(texts(paths.type)),
    )


def _heading(part: etree._Element) -> str:
    label = part.get("Label", "")
    return f"{label}: " if label not in ("", "UNLABELLED") else ""


def read_html(text: str) -> Iterator[Entry]:
    """A page's abstract where it marks one, and otherwise all its text."""
    source = f"<meta>{escape_comparisons(text)}".encode()
    page = lxml.html.document_fromstring(source, lxml.html.HTMLParser(encoding="utf-8"))
    for element in page.xpath(_SURROUNDINGS):
        if element.getparent() is not None:
            element.drop_tree()
    meta = {tag.get("name", "").lower(): tag.get("content", "") for tag in page.iter("meta")}
    marked = [
        element
        for element in page.iter("div", "section", "p", "blockquote")
        if re.search(r"(?i)(?<![\w-])abstract(?:-?(?:content|text|section))?(?![\w-])", _names(element))
    ]
    longest = max(marked, key=lambda element: len(element.text_content()), default=page)
    # Each paragraph of an abstract may carry the mark.
    abstract = " ".join(
        element_markup(element)
        for element in marked
        if element is longest or (element.tag == longest.tag == "p" and element.getparent() is longest.getparent())
    )
    yield Entry(
        "page",
        text=abstract or meta.get("citation_abstract") or element_markup(page.find("body")),
        doi=meta.get("citation_doi") or meta.get("dc.identifier", ""),
        title=meta.get("citation_title") or html.escape(page.findtext(".//title", "")),
        year=year_in(meta.get("citation_publication_date") or meta.get("citation_date") or meta.get("dc.date", "")),
    )


def _names(element: etree._Element) -> str:
    return f"{element.get('id', '')} {element.get('class', '')}"
