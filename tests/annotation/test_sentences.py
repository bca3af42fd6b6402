import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.sentences import sentences


@pytest.mark.parametrize(
    "expected",
    [
        ["It melts at 1.5 K.", "PS does not."],
        ["It was ca. 112°, i.e. high (Fig. 2).", "See Smith et al. for more."],
        ["It has 5 wt. % clay and 2 wt . % talc.", "2D sheets form."],
        ["Cells of E. coli grew.", "pH mattered."],
        ["PS vs. PMMA was tested.", "It failed!", "Why?"],
        ["The films were cast.", "The Tg rose."],
        ['They called it "tough."', "It broke."],
        ["It melts at 60 ° C .", "poly(lactide) does not ."],
        ["It melts at 60 °C.", "5% remains."],
    ],
)
def test_boundaries(expected):
    text = " ".join(expected)
    assert [text[start:end] for start, end in sentences(text)] == expected


def test_a_blank_line_or_a_lost_space_ends_a_sentence_and_a_line_break_does_not():
    text = "A title\n\nFilms were\ncast.The rest melted."
    assert [text[start:end] for start, end in sentences(text)] == ["A title", "Films were\ncast.", "The rest melted."]


@given(st.text() | st.text("aA. \n!)5"))
def test_sentences_cover_all_but_the_space(text):
    assert "".join("".join(text[start:end].split()) for start, end in sentences(text)) == "".join(text.split())
