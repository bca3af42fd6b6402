import gzip
import json
import subprocess
import sys
import time
import zipfile

import pytest
import xlsxwriter
import xlwt

from workbench.corpus import importing, readers
from workbench.corpus.importing import import_files
from workbench.corpus.readers import tabular

TEXT = "Films of TiO_{2} soften below 50 °C. They are clear."
RAW = "Films of TiO<sub>2</sub> soften below 50 °C. They are clear."
FIRST, SECOND = "Films of TiO₂ soften below 50 °C.", "They are clear."
DOI = "10.1000/a_b"
PAPER = (DOI, DOI, "Clear films", 2020, TEXT)
WORK = {"DOI": DOI, "title": ["Clear films"], "issued": {"date-parts": [[2020, 4]]}, "publisher": "P"}
CROSSREF = WORK | {
    "funder": [{"DOI": "10.1/f"}],
    "abstract": f"<jats:title>Abstract</jats:title><jats:p>{RAW}</jats:p>",
}
OPENALEX = {"doi": f"https://doi.org/{DOI}", "display_name": "Clear films", "publication_year": 2020}
OPENALEX["abstract_inverted_index"] = {word: [at] for at, word in sorted(enumerate(RAW.split()), key=lambda p: p[1])}
ROW = {"Abstract": RAW, "DOI": DOI, "Title": "Clear films", "Year": "2020"}
PUBMED = f"""<?xml version="1.0"?>
<!DOCTYPE PubmedArticleSet PUBLIC "-//NLM//DTD PubMedArticle//EN" "pubmed.dtd">
<PubmedArticleSet><PubmedArticle><MedlineCitation><Article>
<Journal><JournalIssue><PubDate><MedlineDate>2020 Jan-Feb</MedlineDate></PubDate></JournalIssue></Journal>
<ArticleTitle>Clear <i>films</i></ArticleTitle><Abstract><AbstractText>{RAW.removesuffix(SECOND)}</AbstractText>
<AbstractText>{SECOND}</AbstractText><CopyrightInformation>Ours</CopyrightInformation></Abstract></Article>
</MedlineCitation><PubmedData><ReferenceList><ArticleIdList><ArticleId IdType="doi">10.1/cited</ArticleId>
</ArticleIdList></ReferenceList><ArticleIdList><ArticleId IdType="doi">{DOI}</ArticleId></ArticleIdList></PubmedData>
</PubmedArticle></PubmedArticleSet>"""
FORMATS = {
    "csv": f'Our search\n\n,Title;x,TITLE,doi,Publication Year,Abstract\n0,,Clear films,doi:{DOI},2020.0,"{RAW}"\n',
    "semicolons": f"Title;DOI;Year;Text\nClear films;{DOI};2020;{RAW}\n;;;\n",
    "wos table": f"PT\tTI\tID\tAB\tPY\tDI\nJ\tClear films\tGLASS\t{RAW}\t2020\t{DOI}\t\n",
    "embase rows": f'"TITLE","Clear films"\n"PUBLICATION YEAR","2020"\n"ABSTRACT","{RAW}"\n"DOI","{DOI}"\n',
    "jsonl": json.dumps(ROW) + "\n\n" + json.dumps(ROW),
    "json": json.dumps([ROW], indent=1),
    "wrapped json": json.dumps({"title": "Our corpus", "papers": [ROW]}, indent=1),
    "crossref page": json.dumps({"status": "ok", "message": {"items": [CROSSREF]}}),
    "crossref work": json.dumps({"message": CROSSREF}, indent=1),
    "crossref answers": (json.dumps({"message": {"items": [CROSSREF]}}) + "\n") * 2,
    "openalex": json.dumps({"meta": {}, "results": [OPENALEX]}),
    "ris": f"1.\nTY  - JOUR\nID  - 4\nT1  - Clear films\nY1  - 2020//\n"
    f"N2  - {FIRST}\nN2  - {SECOND}\nDO  - {DOI}\nER  -\n\n2.",
    "ris with a link": f"TY  - JOUR\nTI  - Clear films\nPY  - 2020\nUR  - https://doi.org/{DOI}\nAB  - {RAW}\nER  -\n",
    "endnote tagged": f"%0 Journal Article\n%T Clear films\n%D 2020\n%R {DOI}\n%X {FIRST}\n{SECOND}\n%@ 1234\n",
    "index as text": json.dumps(
        OPENALEX | {"abstract_inverted_index": json.dumps(OPENALEX["abstract_inverted_index"])}
    ),
    "index in a cell": f"doi\ttitle\tyear\tabstract_inverted_index\n"
    f"{DOI}\tClear films\t2020\t{OPENALEX['abstract_inverted_index']}",
    "ris unended": f"TY  - JOUR\nTI  - Clear films\nPY  - 2020\nDO  - {DOI}\nAB  - {FIRST}\n{SECOND}",
    "wos": f"FN Clarivate\nVR 1.0\nPT J\nTI Clear\n   films\nID GLASS\n"
    f"AB {FIRST}\n   {SECOND}\nPY 2020\nDI {DOI}\nER\n\nEF",
    "wos pasted": f"PT J\nTI Clear films\nAB {RAW}\nPY 2020\nDI {DOI}\nER\n".replace(" ", "\xa0"),
    "nbib": f"PMID- 1\nDP  - 2020 Mar\nTI  - Clear films\nLID - S1 [pii]\nLID - {DOI} [doi]\n"
    f"AB  - {FIRST} \n      {SECOND}\n",
    "bibtex": "Scopus\nEXPORT DATE: today\n\n@ARTICLE{Li, Jr.2020,\nTitle = {{Clear {films}}},\nYear = {{2020}},\n"
    r"DOI = {10.1000/a\_b}, note={a}, note={b}, "
    r"Abstract = {Films of {TiO}$_{\textrm{2}}$ soften below 50 {\textdegree}C."
    "\n  They are clear.},\n}\n",
    "pubmed": PUBMED,
    "jats": f'<?xml version="1.0"?><article><front><article-meta><article-id pub-id-type="doi">{DOI}</article-id>'
    "<title-group><article-title>Clear films</article-title></title-group><pub-date><year>2020</year></pub-date>"
    f'<abstract abstract-type="graphical"><p>Picture</p></abstract><abstract><p>{RAW}</p></abstract>'
    "</article-meta></front></article>",
    "crossref xml": '<?xml version="1.0"?><doi_records xmlns="urn:c" xmlns:jats="urn:j"><journal_article><titles>'
    f"<title>Clear films</title></titles><jats:abstract><jats:p>{RAW}</jats:p></jats:abstract><publication_date>"
    f"<year>2020</year></publication_date><doi_data><doi>{DOI}</doi></doi_data></journal_article></doi_records>",
    "endnote xml": '<?xml version="1.0"?><xml><records><record><titles><title><style face="normal">Clear films</style>'
    '</title></titles><dates><year>2020</year></dates><abstract><style face="normal">Films of TiO</style>'
    f'<style face="subscript">2</style><style face="normal"> soften below 50 °C. {SECOND}</style></abstract>'
    f"<electronic-resource-num>{DOI}</electronic-resource-num></record></records></xml>",
    "html": f'<!DOCTYPE html><html><head><title>Clear films</title><meta name="citation_doi" content="{DOI}">'
    '<meta name="citation_date" content="2020/04/01"><script>a<b</script></head><body><p>Sign in</p>'
    f'<div class="abstract"><h2>Abstract</h2><p>{RAW}</p></div></body></html>',
}
SAVED = {
    "plain": str.encode,
    "windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "gzip": lambda text: gzip.compress(text.encode()),
    "utf-16": lambda text: text.encode("utf-16"),
}


@pytest.fixture
def take(workspace, tmp_path):
    def take(content, name="export.dat", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return import_files(workspace, [tmp_path / name], **options)

    return take


def stored(workspace, columns="id, doi, title, year, text"):
    return workspace.db.execute(f"select {columns} from corpus order by key").fetchall()


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_is_known_by_its_content_however_it_was_saved(workspace, take, name):
    reports = [take(save(FORMATS[name])) for save in SAVED.values()]
    assert [(report.refused, report.skipped) for report in reports] == [([], 0)] * len(SAVED)
    assert stored(workspace) == [PAPER]
    assert all(report.duplicates for report in reports[1:])
    assert workspace.db["fingerprints"].count == 1


def test_a_workbook_keeps_formatted_scripts_and_ignores_other_sheets(workspace, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book") as book:
        book.add_worksheet().write("A1", "Notes on the search")
        sheet = book.add_worksheet("Papers")
        sheet.write("A1", "Exported today")
        sheet.write_row("A2", list(ROW))
        subscript = book.add_format({"font_script": 2})
        sheet.write_rich_string("A3", "Films of TiO", subscript, "2", f" soften below 50 °C. {SECOND}")
        sheet.write_row("B3", [DOI, "Clear films", 2020.0])
    assert import_files(workspace, [tmp_path / "book"]).refused == []
    assert stored(workspace) == [PAPER]


def test_an_old_workbook(workspace, tmp_path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("savedrecs")
    for column, (heading, cell) in enumerate((ROW | {"Year": 2020}).items()):
        sheet.write(0, column, heading)
        sheet.write(1, column, cell)
    book.save(tmp_path / "book")
    import_files(workspace, [tmp_path / "book"])
    assert stored(workspace) == [PAPER]


def test_a_folder_of_text_and_pages(workspace, tmp_path):
    folder = tmp_path / "papers"
    (folder / "old").mkdir(parents=True)
    (folder / "a.txt").write_text("Abstract\nGels swell, shrink,\nand crack, slowly, at 5 K.\n")
    (folder / "b.txt").write_text("[Objective] We study <111> faces.")
    (folder / "old" / "c.html").write_text(
        "<html><body><nav>Home</nav><p>H<sub>2</sub> at T &lt; 5 K</p></body></html>"
    )
    (folder / "d.pdf").write_bytes(b"%PDF-1.4")
    (folder / ".DS_Store").write_bytes(b"\0")
    report = import_files(workspace, [folder])
    assert [text for (text,) in stored(workspace, "text")] == [
        "Gels swell, shrink, and crack, slowly, at 5 K.",
        "[Objective] We study <111> faces.",
        "H_{2} at T < 5 K",
    ]
    assert [(row.source, row.reason) for row in report.first_skipped] == [("papers/d.pdf", "unreadable file")]


def test_jsonl_with_a_comment_and_pandas_gaps(workspace, take):
    report = take('# saved today\n{"id": NaN, "title": NaN, "text": "One."}\n{"id": 2.0, "text": "Two."}\n')
    assert [row.place for row in report.first_skipped] == ["line 1"]
    assert [title for id, title in stored(workspace, "id, title") if id != "nan"] == [None, None]
    assert stored(workspace, "id")[1] == ("2",)


def test_a_mark_that_an_export_failed_to_double_costs_no_rows(workspace, take):
    take('"Abstract","References"\n"One.","On "soft" gels"\n"Two.",""\n')
    assert stored(workspace, "text") == [("One.",), ("Two.",)]


def test_bibtex_braces_inside_a_formula_are_kept(workspace, take):
    take(r"@article{a, abstract = {{PS} costs \$5 at $\frac{a_{1}}{12}$.}}")
    assert stored(workspace, "text") == [("PS costs $5 at a_{1}/12.",)]


def test_json_keyed_by_id(workspace, take):
    take(json.dumps({"a.1": {"text": FIRST}, "b": {"text": SECOND}}))
    assert stored(workspace, "id") == [("a.1",), ("b",)]


def test_ids_and_stand_ins_for_a_doi(workspace, take):
    rows = [{"id": 0, "text": FIRST, "doi": "N/A"}, {"text": SECOND, "doi": "N/A"}, {"id": 0, "text": "Odd \ud800"}]
    take("\n".join(map(json.dumps, rows)))
    (first, second, third) = stored(workspace, "id, doi")
    assert (first, second[1], third[0][:2]) == (("0", None), None, "0~")


def test_what_is_left_out_is_counted_and_listed(cli, jsonl):
    rows = [
        {"abstract": f"{RAW} © 2020 Elsevier Ltd."},
        {"title": "Bare", "abstract": None},
        {"abstract": "[No abstract available]"},
        {"title": "Erratum: Clear films", "abstract": "A figure was wrong."},
        {"abstract": "x" * 200_001},
    ]
    path = jsonl("rows.jsonl", rows)
    path.write_text(path.read_text() + '{"abstract": "cut of')
    first, second = (json.loads(cli("import", path, "--json").stdout) for _ in range(2))
    assert [(run["added"], run["duplicates"], run["skipped"]) for run in (first, second)] == [(1, 0, 5), (0, 1, 5)]
    assert sorted((row["place"], row["reason"]) for row in json.loads(cli("dropped", "--json").stdout)) == [
        ("line 1", "copyright line"),
        ("line 2", "no abstract"),
        ("line 3", "placeholder for an abstract"),
        ("line 4", "notice or erratum"),
        ("line 5", "longer than 200,000 characters"),
        ("line 6", "not valid JSON"),
    ]
    assert cli("dropped", "--reason", "notice").stdout.splitlines() == [
        "rows.jsonl, line 4: notice or erratum: Erratum: Clear films",
        "In all: notice or erratum (1).",
    ]
    counts = json.loads(cli("dropped", "--counts", "--json").stdout)
    assert (counts["copyright line"], sum(counts.values())) == (1, 6)


@pytest.mark.parametrize(
    "content",
    [
        f"Year,Title,Body\n2020,Abstract,{FIRST}\n",
        json.dumps({"Title": "Films", "Body": FIRST}),
    ],
)
def test_a_file_with_no_abstract_column_lists_its_columns_and_the_option(workspace, cli, jsonl, tmp_path, content):
    (tmp_path / "rows.csv").write_text(content, "utf-8")
    result = cli("import", tmp_path / "rows.csv", jsonl("good.jsonl", [{"text": SECOND}]), fails=True)
    assert "Title, Body" in result.stderr
    assert "--text-column" in result.stderr
    assert stored(workspace, "text") == [(SECOND,)]
    cli("import", tmp_path / "rows.csv", "--text-column", "body")
    assert len(stored(workspace)) == 2


def test_a_row_split_by_an_unquoted_comma_is_not_stored_in_part(workspace, take):
    report = take("id,abstract\n1,It melts at 1,200 K\n2,It is clear.\n", "rows.csv")
    assert [row.place for row in report.first_skipped] == ["line 2"]
    assert stored(workspace, "id") == [("2",)]


def test_a_broken_bibtex_entry_does_not_take_the_next_with_it(workspace, take):
    report = take("@article{a,\nabstract = {Open { brace},\n}\n@article{b,\nabstract = {On {111} faces, 5% of it.}\n}")
    assert [row.place for row in report.first_skipped] == ["line 1"]
    assert stored(workspace, "text") == [("On {111} faces, 5% of it.",)]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"\x89PNG\0\0\0", "no format that import reads"),
        (FORMATS["semicolons"].encode("cp1252"), "UTF-8"),
        (FORMATS["json"][:-5], "not valid JSON"),
        (PUBMED[:-9], "not valid XML"),
        (gzip.compress(FORMATS["jsonl"].encode())[:-9], "incomplete"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b"\xd0\xcf\x11\xe0 cut short", "Excel"),
        ('<?xml version="1.0"?><!DOCTYPE a [<!ENTITY e SYSTEM "other.txt">]><a>&e;</a>', "entities"),
        ('<?xml version="1.0"?><feed/>', "holds no PubMed"),
        (gzip.compress(b"id,text\n1,a\n" + b"\n" * 20_000_000), "300 times its size"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_a_bad_file_is_refused_with_the_cause_and_adds_nothing(workspace, take, content, cause):
    (refusal,) = take(content).refused
    assert cause in refusal
    assert stored(workspace) == []


def test_limits_on_a_record_and_a_workbook(take, tmp_path, monkeypatch):
    monkeypatch.setattr(readers, "RECORD_BYTES", 100_000)
    monkeypatch.setattr(tabular, "WORKBOOK_BYTES", 1000)
    assert "longer than the limit" in take(json.dumps([{"text": "x" * 300_000}])).refused[0]
    assert not take(json.dumps([{"text": "x" * 3000}] * 100)).refused
    with zipfile.ZipFile(tmp_path / "big", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", "x" * 2000)
    assert "unpacks to more than" in take((tmp_path / "big").read_bytes()).refused[0]


def test_a_fault_late_in_a_file_says_what_was_taken(take, monkeypatch):
    monkeypatch.setattr(importing, "BATCH_ROWS", 60)
    report = take("id,text\n" + "".join(f"{number},Film {number}.\n" for number in range(70)) + '"Open.\n', "rows.csv")
    assert report.added == 60
    assert "line 72" in report.refused[0]
    assert "first 60 rows were taken" in report.refused[0]


def test_a_killed_import_is_finished_by_the_same_command(workspace, cli, jsonl):
    path = jsonl("many.jsonl", [{"id": number, "text": f"Film {number} is clear."} for number in range(20_000)])
    with subprocess.Popen([sys.executable, "-m", "workbench", "-w", workspace.root, "import", path]) as process:
        while process.poll() is None and not workspace.db["documents"].count:
            time.sleep(0.01)
        process.kill()
    assert 0 < workspace.db["documents"].count < 20_000
    cli("import", path)
    assert stored(workspace, "id") == [(str(number),) for number in range(20_000)]
    assert workspace.db.execute("pragma integrity_check").fetchone() == ("ok",)


def test_real_exports(workspace, public_data):
    expected = {
        "crossref-page.json": (0, 0, 20),
        "crossref-works.jsonl": (5, 0, 0),
        "openalex-works.jsonl": (17, 2, 0),
        "embase.xlsx": (8, 0, 2),
        "endnote.ris": (0, 8, 2),
        "zotero.csv": (0, 8, 2),
        "pubmed-1.xml": (2, 0, 0),
        "pubmed-2.xml": (1, 0, 0),
        "pubmed.nbib": (70, 0, 5),
        "scopus.bib": (3, 0, 0),
        "scopus.csv": (10, 0, 0),
        "scopus.ris": (0, 10, 0),
        "wos-plain.txt": (49, 0, 1),
        "wos-tab-utf16.txt": (0, 49, 1),
        "wos-tab-utf8.txt": (0, 49, 1),
        "wos.ris": (7, 0, 3),
    }
    reports = {name: import_files(workspace, [public_data / "exports" / name]) for name in expected}
    assert {name: (found.added, found.duplicates, found.skipped) for name, found in reports.items()} == expected
    assert all(title and year for title, year in stored(workspace, "title, year"))


@pytest.mark.parametrize(
    "value",
    [
        {"id": {"0": "a", "1": "b"}, "abstract": {"0": FIRST, "1": SECOND}},
        {"id": ["a", "b"], "abstract": [FIRST, SECOND]},
        {"train": [{"id": "a", "text": FIRST}], "facets": [{"n": 1}, 2], "test": [{"id": "b", "text": SECOND}]},
    ],
)
def test_json_by_column_or_in_several_lists(workspace, take, value):
    assert take(json.dumps(value)).skipped == 0
    assert stored(workspace, "id, text") == [("a", TEXT.removesuffix(f" {SECOND}")), ("b", SECOND)]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (f"1. Polymer. 2020;1:3.\n\nClear films.\n\n{FIRST}\n\nPMID: 12\n", "PubMed's text"),
        (f"Scopus\nEXPORT DATE: 1 May 2024\n\nClear films\nABSTRACT: {FIRST}\n", "Scopus's plain text"),
        (f"RECORD 1\nABSTRACT\n  {FIRST}\n\nRECORD 2\nABSTRACT\n  {SECOND}\n", "several abstracts"),
        ("PLA\tB-POLYMER\nmelts\tO\n.\tO\n", "labels import"),
        (f"Name\tSummary\na\t{FIRST}\nb\t{SECOND}\n", "Its columns are: Name, Summary"),
        ("T1\tGas 0 2\tN2\nT2\tMaterial 3 7\tTiO2\n", "brat's labels"),
        ("Sample,Gas,Heat\nTi,N2,300\nZr,argon,400\n", "Its columns are: Sample, Gas, Heat"),
        (r"{\rtf1\ansi Films}", "rich text"),
    ],
)
def test_a_text_file_that_is_not_one_abstract_is_not_stored_as_one(workspace, take, content, cause):
    (refusal,) = take(content, "export.txt").refused
    assert cause in refusal
    assert stored(workspace) == []


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("<p>If x<y or 1<a and T<Tg, it is 10<sup>5</sup>.<p hidden>So.", "If x<y or 1<a and T<Tg, it is 10^{5}. So."),
        ('<p>Menu</p><p class="abstract">One.</p><p class="abstract">And two.</p>', "One. And two."),
    ],
)
def test_a_page_loses_no_words(workspace, take, body, text):
    take(f"<html><body>{body}</p></body></html>")
    assert stored(workspace, "text") == [(text,)]


def test_a_doi_is_the_same_escaped_or_in_capitals(take):
    report = take("doi\ttext\n10.1002/(SICI)63:4<401::AID>3;2-S\tOne.\n10.1002/(sici)63:4&lt;401::aid&gt;3;2-s\tUno.\n")
    assert (report.added, report.duplicates) == (1, 1)
