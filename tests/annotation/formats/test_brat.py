import pytest

from annotation.formats import read_label_files
from guidelines.errors import UserError


@pytest.fixture
def brat(tmp_path, polymer):
    def read(text, entries, given=""):
        (tmp_path / "a.txt").write_bytes(text.encode())
        (tmp_path / "a.ann").write_bytes(entries.encode())
        return read_label_files([tmp_path / given], polymer.ontology)

    return read


@pytest.mark.parametrize("given", ["", "a.txt", "a.ann"])
@pytest.mark.parametrize(
    ("text", "start"),
    [("Title\nPLA", 6), ("Title\r\nPLA", 7), ("Title\r\nPLA", 6), ("\ufeffTitle\nPLA", 6), ("\ufeffTitle\nPLA", 7)],
)
def test_offsets_hold_however_the_text_was_saved(brat, quoted, given, text, start):
    (labelled,) = brat(text, f"T1\tPOLYMER {start} {start + 3}\tPLA\r\nR1\tOf Arg1:T1 Arg2:T1\r\n", given).texts
    assert (labelled.id, quoted(labelled)) == ("a", {None: [("PLA", "POLYMER")]})


def test_pieces_are_joined_only_across_space(brat, quoted):
    entries = "T1\tPOLYMER 0 5;6 7\tnylon 6\nT2\tMONOMER 8 13;21 24\tethyl ene\n"
    (labelled,) = brat("nylon\n6 ethyl- or b-_ene", entries).texts
    assert quoted(labelled) == {None: [("nylon\n6", "POLYMER"), ("ethyl", "MONOMER"), ("ene", "MONOMER")]}


def test_faults_name_the_line(brat):
    with pytest.raises(UserError, match=r"(?s)a.ann, line 3: 'T3.*a.ann, line 2: offsets 1 to 4 point at"):
        brat("PLA PGA", "T1\tPOLYMER 0 3\tPLA\nT2\tPOLYMER 1 4\tPGA\nT3\tPOLYMER four\n")


def test_a_text_that_nobody_opened_is_not_labelled(brat):
    files = brat("PLA", "")
    assert (files.texts, files.left_out) == ([], {"with an empty .ann file": 1})
