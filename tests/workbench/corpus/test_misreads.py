"""Files that could be read as something other than what they hold, with no sign of it."""

import json
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.progress import SILENT, Progress
from workbench.corpus import importing
from workbench.corpus.readers import HEAD_BYTES, read_entries

ONE = "Films of PMMA were cast from toluene. They have a Tg of 105 °C and stay clear."
TWO = "Fibres of PLA were drawn at 80 °C. Their modulus is 7 GPa."
PAPERS = [
    {"id": "1", "title": "Clear films", "abstract": ONE, "doi": "10.1/a", "year": "2020", "authors": "Li and Wu"},
    {"id": "2", "title": "Stiff fibres", "abstract": TWO, "doi": "10.1/b", "year": "2021", "authors": "Roy and Sen"},
]
LAYOUTS = [
    "id,abstract",
    "id,title,abstract,year",
    "title,abstract,doi",
    "doi,title,abstract",
    "abstract,year",
    "authors,title,abstract,doi,year",
    "title,abstract",
]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")

    def read(content, name="export.csv"):
        (folder / name).write_text(content, "utf-8")
        return list(read_entries(folder / name, None, SILENT))

    return read


def texts(entries):
    return [entry.fault or " ".join(entry.text.split()) for entry in entries]


def table(layout, papers, separator=","):
    columns = layout.split(",")
    rows = [columns, *([paper[column] for column in columns] for paper in papers)]
    return "".join(separator.join(row) + "\n" for row in rows)


@given(st.sampled_from(LAYOUTS), st.sampled_from(",;\t"), st.integers(0, 1), st.sets(st.integers(1, 11), max_size=3))
def test_an_unquoted_line_break_never_gives_half_an_abstract(read, layout, separator, which, breaks):
    words = PAPERS[which]["abstract"].split()
    broken = "".join(("\n" if at in breaks else " ") + word for at, word in enumerate(words)).strip()
    papers = [paper | {"abstract": broken} if at == which else paper for at, paper in enumerate(PAPERS)]
    entries, clean = read(table(layout, papers, separator)), read(table(layout, PAPERS, separator))
    if entries[which].fault:
        # Only a break between sentences of an abstract that starts its row can be taken for two rows.
        assert layout.startswith("abstract")
        assert ".\n" in broken
        del entries[which], clean[which]
    assert texts(entries) == texts(clean)
    assert [(row.id, row.doi, row.year) for row in entries] == [(row.id, row.doi, row.year) for row in clean]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (f"id,title,abstract\n1,Films of\nPMMA,{ONE}\n2,Fibres,{TWO}\n", [ONE, TWO]),
        (f"id,abstract\n1,{ONE.replace('. ', '.' + chr(10) * 2)}\n2,{TWO}\n", [ONE, TWO]),
        (f"abstract\n{ONE.replace(' cast', chr(10) + 'cast')}\n{TWO}\n", [ONE, TWO]),
        (
            f"id,abstract\n1,Films were\ncast from toluene, then dried.\n2,{TWO}\n",
            ["more cells than the header (unquoted separator)", TWO],
        ),
        # These are not broken: their rows lack only empty cells.
        (f"id,abstract,doi\n1,{ONE}\n2,{TWO}\n", [ONE, TWO]),
        (f"id,abstract,notes\na,{ONE[:-1]}\nb,{TWO[:-1]}\n", [ONE[:-1], TWO[:-1]]),
        (f"title,abstract,notes\nFilms,{ONE}\nStiff fibres,{TWO}\n", [ONE, TWO]),
        (f"title,abstract,notes\nClear films.,{ONE}\nStiff fibres.,{TWO}\n", [ONE, TWO]),
        (f"title,abstract,notes\nFilms,{ONE[:-1]}\nfibres of glass,{TWO}\n", [ONE[:-1], TWO]),
        (f"abstract,doi\n{ONE}\n{TWO}\n", [ONE, TWO]),
        (f"abstract,doi\n{ONE * 2} © Us\n{TWO}\n", [f"{ONE * 2} © Us", TWO]),
        ('id,abstract\n1,"Clear, stiff films"\nand nothing else was found.\n', ["Clear, stiff films", ""]),
        (f"id,abstract\n1,{ONE}\n2\n3,{TWO}\nExported on 1 May\n", [ONE, "", TWO, ""]),
        (f"abstract\n{ONE[:-1].lower()}\n{TWO.lower()}\n", [ONE[:-1].lower(), TWO.lower()]),
    ],
)
def test_broken_rows_are_joined_and_short_ones_are_not(read, content, expected):
    assert texts(read(content)) == expected


@pytest.mark.parametrize(
    ("start", "wrapped", "end"),
    [
        ("TY  - JOUR\nAB  - ", "UV - visible spectra show a band at 300 nm.", "PY  - 2020\nER  -"),
        ("TY  - JOUR\nAB  - ", "UV  - Vis spectra show a band at 300 nm.", "PY  - 2020\nER  -"),
        ("TY  - JOUR\nAB  - ", "N2 - adsorption, and by\nCO - uptake at 300 K.", "PY  - 2020\nER  -"),
        ("TY  - JOUR\nAB  - ", "TI - doped glass as a probe.", "PY  - 2020\nER  -"),
        ("TY - JOUR\nAB - ", "T1 - weighted imaging\nat 3 T.", "PY - 2020\nER -"),
        ("PT J\nAB ", "UV light at 300 nm.", "PY 2020\nER"),
        ("PMID- 1\nAB  - ", "PMMA-based probes at 300 K.", "DP  - 2020"),
        ("%0 Journal Article\n%X ", "%, and dried.", "%D 2020"),
    ],
)
def test_a_wrapped_line_that_starts_like_a_tag_stays_in_its_abstract(read, start, wrapped, end):
    (entry,) = read(f"{start}The films were studied with\n{wrapped}\n{end}\n", "export.txt")
    assert entry.text.split() == f"The films were studied with {wrapped}".split()
    assert (entry.year, entry.title) == (2020, "")


def test_real_tags_stay_tags_after_an_abstract_with_no_full_stop(read):
    after = [
        "KW  - thin films\nglass transition of blends",
        "AU  - Li, J.",
        "UR  - https://x.org",
        "DO - 10.1/a",
        "ZZ  - 4",
    ]
    entries = read("".join(f"TY  - JOUR\nAB  - {ONE[:-1]}\n{line}\nER -\n" for line in after), "export.ris")
    assert texts(entries) == [ONE[:-1]] * len(after)
    assert entries[3].doi == "10.1/a"


@given(st.integers(20, 70))
def test_ris_wrapped_at_any_width(read, width):
    text = "We used UV - visible light and N2 - adsorption. CO - uptake of AB - type glass was 5 mg/g by IR - spectra."
    lines = textwrap.fill(f"AB  - {text}", width, break_on_hyphens=False)
    assert texts(read(f"TY  - JOUR\n{lines}\nPY  - 2020\nER  -\n", "export.ris")) == [text]


@pytest.mark.parametrize("field", ["abstract", "text"])
@pytest.mark.parametrize("remark", ["glass transition", "", None])
def test_a_wrapper_with_a_text_of_its_own_gives_the_records_inside(read, field, remark):
    records = [{"id": 1, field: ONE}, {"id": 2, field: TWO}]
    wrapper = {"text": remark, "results": records}
    halves = [wrapper | {"results": [record]} for record in records]
    for content in (
        json.dumps(wrapper),
        json.dumps({"data": {"papers": records}, "text": remark}, indent=1),
        json.dumps(halves),
        "\n".join(map(json.dumps, halves)),
    ):
        assert texts(read(content, "export.json")) == [ONE, TWO], content


def test_a_large_wrapper_is_streamed(read):
    records = [{"abstract": ONE}] * (HEAD_BYTES // len(ONE))
    entries = read(json.dumps({"text": "glass", "results": records}), "export.json")
    assert (len(entries), entries[-1].place) == (len(records), f"record {len(records)}")


@pytest.mark.parametrize(
    "record",
    [
        {"text": ONE, "tokens": [{"text": word} for word in ONE.split()], "comments": [{"text": "Looks fine to me."}]},
        {"abstract": ONE, "body_text": [{"text": TWO * 3}], "references": [{"abstract": TWO}]},
        {"doi": "10.1/a", "text": ONE, "references": [{"abstract": TWO}]},
    ],
)
def test_a_record_with_parts_is_no_wrapper(read, record):
    assert texts(read(json.dumps(record), "export.json")) == [ONE]


def test_progress_counts_what_is_stored_and_not_what_is_read(workspace, jsonl, monkeypatch):
    monkeypatch.setattr(importing, "BATCH_ROWS", 500)
    path, seen = jsonl("rows.jsonl", [{"abstract": f"Sample {number}. {ONE}"} for number in range(2000)]), []

    class Watching(Progress):
        def advance(self, steps=1):
            seen.append((steps, workspace.db["documents"].count))

    importing.import_files(workspace, [path], Watching())
    done = 0
    for steps, stored in seen:
        done += steps
        assert done / path.stat().st_size == pytest.approx(stored / 2000, abs=0.05)
    assert done == path.stat().st_size
