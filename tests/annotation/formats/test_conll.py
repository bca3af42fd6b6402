import pytest

from annotation.documents import Annotation, Span
from annotation.formats import LabelledText
from annotation.formats.conll import conll_lines
from guidelines.errors import UserError


@pytest.mark.parametrize(
    "tags",
    [
        "B-POLYMER I-POLYMER B-POLYMER O",
        "I-POLYMER I-POLYMER B-POLYMER O",
        "B-POLYMER E-POLYMER S-POLYMER O",
        "B-POLYMER L-POLYMER U-POLYMER O",
        "b-polymer i-polymer b-polymer o",
    ],
)
@pytest.mark.parametrize("line", ["{1} {2}\n", "{1}\tNN\t_\t{2} \r\n", "{0}\t{1}\t{2}\n"])
def test_tag_schemes_and_columns(read, quoted, tags, line):
    rows = zip(range(1, 5), ["nylon", "6", "PLA", "."], tags.split(), strict=True)
    (labelled,) = read("".join(line.format(*row) for row in rows)).texts
    assert (labelled.text, quoted(labelled)) == ("nylon 6 PLA.", {None: [("nylon 6", "POLYMER"), ("PLA", "POLYMER")]})


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        ("a O\n\n\nb O\n", ["a", "b"]),
        ("-DOCSTART- -X- O\na O\n\nb O\n", ["a", "b"]),
        ("-DOCSTART- O\n\na O\n\nb O\n\n-DOCSTART- O\n\nc O\n", ["a b", "c"]),
        ("#\tpassage=p\tsentence=0\na\tO\n\n#\tpassage=p\tsentence=1\nb\tO\n\n#\tpassage=q\nc\tO\n", ["a b", "c"]),
        ("#\tpassage=p\tsentence=0\na\tO\n\n" * 3 + "#\tpassage=p\tsentence=1\na\tO\n", ["a a"]),
        ("# a remark\n# O\n1 O\n# O\n", ["# 1 #"]),
        ("# text = a(b)\na O\n( O\nb O\n) O\n", ["a(b)"]),
        ("5 O\nMPam 1/2  O\n O\nat O\n", ["5 MPam 1/2 at"]),
    ],
)
def test_where_texts_begin_and_what_they_hold(read, content, texts):
    assert [labelled.text for labelled in read(content).texts] == texts


def test_an_entity_ends_with_its_sentence(read, quoted):
    (labelled,) = read("# passage = p\nPLA I-POLYMER\n\n# passage = p\nPGA I-POLYMER\n").texts
    assert quoted(labelled) == {None: [("PLA", "POLYMER"), ("PGA", "POLYMER")]}


def test_a_token_without_a_tag_is_undecided(read):
    files = read("at O\n170 O\nK \nonly O\n")
    assert files.texts[0].annotations[0].disputed == ((7, 8),)
    assert "line 3: a token has no tag" in files.notes[0]


def test_an_unknown_label_is_named_with_its_line(read):
    with pytest.raises(UserError, match="line 4: unknown label MAT"):
        read("a O\n\nb O\nTiO2 B-MAT\n")


def test_a_dispute_settled_by_editing_the_tag_is_settled(read):
    written = "".join(conll_lines([LabelledText("PLA or PGA", (Annotation(None, (), disputed=((0, 3), (7, 10))),))]))
    (edited,) = read(written.replace("PLA\t-", "PLA\tB-POLYMER")).texts[0].annotations
    assert (edited.spans, edited.disputed) == ((Span(0, 3, "POLYMER"),), ((7, 10),))


@pytest.mark.parametrize("row", ["{} {}\n", "{} NN _ {}\n"])
@pytest.mark.parametrize(
    "title", ["Export\n\n", "Labelled polymer\n\n", "Labels of the first round\nsaved in May\n", "Token\tTag\n"]
)
def test_a_title_is_not_read_as_tokens(read, quoted, row, title):
    files = read(title + row.format("PLA", "B-POLYMER") + row.format("melts", "O") * 3)
    assert [(one.text, quoted(one)) for one in files.texts] == [("PLA melts melts melts", {None: [("PLA", "POLYMER")]})]
    assert "line 1" in files.notes[0]


def test_a_first_token_with_a_bare_label_is_no_title(read, quoted):
    assert quoted(read("PLA POLYMER\n\nmelts O\n").texts[0]) == {None: [("PLA", "POLYMER")]}
