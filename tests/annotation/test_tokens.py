from annotation.documents import Span
from annotation.tokens import bio_tags, word_tokens


def test_marks_stand_alone_and_decimals_stay_whole():
    text = "PS/PMMA (3.5 wt%)."
    assert [text[start:end] for start, end in word_tokens(text)] == ["PS", "/", "PMMA", "(", "3.5", "wt", "%", ")", "."]


def test_adjacent_entities_of_one_label_stay_apart():
    spans = [Span(0, 2, "X"), Span(3, 10, "X")]
    assert bio_tags(word_tokens("PS nylon 6 film"), spans) == ["B-X", "B-X", "I-X", "O"]
