import csv
import io
import json

import pytest

from annotation.agreement.measures import Measure
from annotation.agreement.study import Study
from annotation.documents import Annotation, Span
from workbench.agreement.report import agreement_report, figure
from workbench.store.documents import add_labelled_text
from workbench.store.labels import Origin, append_annotation, withdraw_annotation
from workbench.store.rounds import create_round
from workbench.workspace import Workspace

TEXT = "The PLA film has a modulus of 3 GPa"
PLA, PLA_FILM, MODULUS = Span(4, 7, "POLYMER"), Span(4, 12, "POLYMER"), Span(19, 26, "PROPERTY_NAME")
BOTH = (PLA, MODULUS)


@pytest.fixture
def label(workspace):
    """Stores one version of the document with this id, and returns the document's key."""

    def save(id, annotator, spans, round=None, served=None, disputed=()):
        key = add_labelled_text(workspace.db, f"{TEXT} in {id}.", id=str(id), source="test")
        annotation = Annotation(annotator, tuple(spans), disputed=disputed)
        append_annotation(workspace.db, key, annotation, Origin("test", "1", round, served=served))
        return key

    return save


@pytest.fixture
def start_round(workspace):
    return lambda purpose="label": create_round(workspace.db, purpose, "test", "1")


def f1(group):
    return group.scores[Measure.SPAN_F1].value


def test_polyies_three_annotators(cli, public_data):
    for name in "abc":
        cli("labels", "import", public_data / "polyie" / f"annotator-{name}.jsonl", "--annotator", name)
    report = json.loads(cli("agreement", "--json", "--tokens", "whitespace").stdout)
    assert round(report["fleiss_kappa"], 4) == 0.8247
    assert [
        (pair["annotators"], round(pair["cohen_kappa"], 4), round(pair["span_f1"], 4)) for pair in report["pairs"]
    ] == [
        (["a", "b"], 0.8357, 0.7848),
        (["a", "c"], 0.8160, 0.7405),
        (["b", "c"], 0.8221, 0.7528),
    ]


@pytest.mark.parametrize(
    ("work", "reason", "pairs"),
    [
        ([], "annotator has labelled anything yet", 0),
        ([(1, "a", BOTH), (1, None, BOTH)], "one annotator, a,", 0),
        ([(1, "a", BOTH), (2, "b", BOTH)], "more than one annotator", 1),
        ([(1, "a", ()), (1, "b", ())], "marked a span", 1),
    ],
)
def test_undefined_agreement_is_null_and_says_why(cli, site, label, tmp_path, work, reason, pairs):
    for version in work:
        label(*version)
    report = json.loads(cli("agreement", "--json", "--html", tmp_path / "a.html", "--csv", tmp_path / "a.csv").stdout)
    assert report["fleiss_kappa"] is None
    assert [(pair["cohen_kappa"], pair["span_f1"]) for pair in report["pairs"]] == [(None, None)] * pairs
    files = [(tmp_path / name).read_text("utf-8") for name in ("a.html", "a.csv")]
    for shown in (report["undefined"]["fleiss_kappa"], cli("agreement").stdout, site.get("/agreement/").text, *files):
        assert reason in shown


def test_only_annotators_current_work_counts(workspace, label, start_round):
    label(1, "a", [])
    label(1, "a", BOTH)
    label(1, "b", BOTH)
    label(1, None, [PLA_FILM])
    label(1, "b", [], start_round(), "check")
    label(1, "newcomer", [], 1, "check")
    withdraw_annotation(workspace.db, label(1, "c", []), "c", Origin("test", "1"))
    label(2, "a", [PLA])
    report = agreement_report(workspace)
    assert (report.annotators, report.overall.documents, report.fleiss_kappa) == (["a", "b"], 1, 1)
    assert "nothing to fix" in report.summary


def test_the_store_is_read_as_the_annotations_were_written(workspace, label):
    versions = [
        Annotation("a", ()),
        Annotation("b", (PLA, PLA_FILM, MODULUS)),
        Annotation("c", (PLA,), disputed=((19, 26),)),
        Annotation("d", (), disputed=((30, 31),)),
    ]
    for version in reversed(versions):
        label(1, version.annotator, version.spans, disputed=version.disputed)
    expected = Study.of([(f"{TEXT} in 1.", versions)], workspace.guidelines.ontology.names)
    assert agreement_report(workspace).overall.scores == expected.overall


def test_rounds_and_pre_annotation_outlast_relabelling(workspace, label, start_round):
    first, second = start_round(), start_round("relabel")
    for name, unaided in (("a", BOTH), ("b", (PLA_FILM, MODULUS))):
        label(1, name, BOTH, first, "prefilled")
        label(2, name, unaided, first, "blind")
        label(2, name, BOTH, second, "prefilled")
    label(1, "c", BOTH, first, "blind")
    report = agreement_report(workspace)
    assert f1(report.overall) == 1
    assert {number: f1(group) for number, group in report.rounds.items()} == {first: 0.75, second: 1}
    assert {served: (group.documents, f1(group)) for served, group in report.servings.items()} == {
        "prefilled": (1, 1),
        "blind": (1, 0.5),
    }
    assert agreement_report(workspace, first).overall == report.rounds[first]


def test_relabelled_work_is_never_compared_with_work_from_before(workspace, label, start_round):
    first, second = start_round(), start_round("relabel")
    for name in "abc":
        label(1, name, [PLA], first)
    label(1, "a", BOTH, second)
    assert (f1(agreement_report(workspace).overall), agreement_report(workspace).overall.documents) == (1, 1)
    label(1, "b", (PLA_FILM, MODULUS), second)
    report = agreement_report(workspace)
    assert (f1(report.overall), [pair.documents for pair in report.pairs]) == (0.5, [1, 0, 0])


def test_a_round_that_does_not_exist_is_refused(cli, site, start_round):
    start_round()
    assert "There is no round 2. The last is round 1." in cli("agreement", "--round", 2, fails=True).output
    assert [site.get(f"/agreement/?round={round}").status_code for round in (1, 2, "last")] == [200, 400, 400]


def test_the_report_is_kept_until_labels_or_the_ontology_change(workspace, label):
    label(1, "a", BOTH)
    label(1, "b", BOTH)
    assert agreement_report(workspace) is agreement_report(workspace)
    label(1, "b", [PLA])
    assert "what counts as PROPERTY_NAME" in agreement_report(workspace).summary
    ontology = workspace.guidelines.folder / "ontology.toml"
    renamed = (
        ontology.read_text("utf-8").replace('"PROPERTY_NAME"', '"TRAIT"').replace('"PROP_NAME"', '"PROPERTY_NAME"')
    )
    ontology.write_text(renamed, "utf-8")
    assert "what counts as TRAIT" in agreement_report(Workspace(workspace.root)).summary


def test_advice_names_an_annotator_who_stands_apart(workspace, label):
    for document in range(3):
        for name in "abc":
            label(document, name, BOTH)
    for document, name in enumerate("abc"):
        label(document, name, (PLA_FILM, MODULUS))
    assert "where POLYMER spans start and end: that is 3 of the 3" in agreement_report(workspace).advice
    for document in range(3):
        label(document, "d", [])
    assert "go through the guidelines with d," in agreement_report(workspace).advice


def test_only_full_agreement_is_shown_as_one():
    assert [figure(value) for value in (1.0, 0.99996, -0.0001, -0.25, None)] == [
        "1.000",
        "0.999",
        "0.000",
        "-0.250",
        "–",
    ]


def test_csv_keeps_text_as_text_and_numbers_as_numbers(site, label):
    label("=1+1", "@zoë", [PLA])
    label("=1+1", "b", [MODULUS])
    rows = csv.DictReader(io.StringIO(site.get("/agreement/report.csv").data.decode("utf-8-sig")))
    values = {(row["scope"], row["name"], row["measure"]): row["value"] for row in rows}
    assert values["document", "'=1+1", "disagreements"] == "2"
    assert float(values["pair", "'@zoë and b", "cohen_kappa"]) < 0
    assert values["disagreement", "POLYMER", "missed"] == values["confusion", "(no label) / POLYMER", "tokens"] == "1"


def test_long_lists_are_paged(site, label):
    for document in range(51):
        label(document, "a", BOTH)
        label(document, "b", [PLA])
    assert site.get("/agreement/documents?page=2").text.count('<th scope="row">') == 1
    examples = "/agreement/examples/missed?label=PROPERTY_NAME"
    assert site.get(f"{examples}&page=3").text.count('class="excerpt"') == 11
    assert "no such disagreements" in site.get(f"{examples}&wording=other").text


def test_a_curator_goes_from_the_report_to_a_document(page, label, start_round, tmp_path):
    for round in (start_round(), start_round()):
        for document in range(3):
            id = f"<i>{round}-{document}</i>"
            label(id, "<b>a</b>", BOTH, round, "blind")
            key = label(id, "b", (PLA_FILM, MODULUS), round, "blind")
    page.goto("/agreement/")
    assert "where POLYMER spans start and end" in page.inner_text("#advice")
    assert "<b>a</b>" in page.inner_text("#heat-map")
    assert page.locator(".trend circle").count() == 4
    with page.expect_download() as download:
        page.click("text=Download HTML")
    download.value.save_as(tmp_path / "report.html")

    page.click("nav >> text=Round 2")
    page.click("text=3 places")
    assert page.locator(".excerpt").last.locator("mark").all_inner_texts() == ["PLA", "PLA film"]
    page.click("text=<i>2-2</i>")
    assert page.url.endswith(f"/adjudication/documents/{key}?at={PLA.start}")

    page.goto("about:blank")
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "report.html").as_uri())
    page.click("summary >> text=Examples")
    assert page.locator("mark").all_inner_texts() == ["PLA", "PLA film"]
    assert page.locator("#by-document tbody tr").count() == 6
    assert page.locator("a, script, i, b").count() == 0
    assert requests == [page.url]
