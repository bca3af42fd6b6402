from dataclasses import replace

from annotation.documents import LabelledDocument, Span
from training.suspects import rank_suspects

TEXT = "Films of PEO melt early"
PEO = Span(9, 12, "A")


def document(*spans, text=TEXT, disputed=()):
    return LabelledDocument("d", text, spans, disputed)


def sure(span, score=0.95):
    return replace(span, score=score)


def proposals(documents, candidates):
    return [(one.document, one.labelled, one.suggested) for one in rank_suspects(documents, candidates)]


def test_each_kind_of_mistake_is_found_and_mended_and_right_labels_are_left():
    relabelled, widened, spurious = replace(PEO, label="B"), replace(PEO, end=17), Span(18, 23, "B")
    documents = [document(PEO), document(), document(relabelled), document(widened), document(PEO, spurious)]
    assert set(proposals(documents, [[sure(PEO)]] * 5)) == {
        (1, (), (PEO,)),
        (2, (relabelled,), (PEO,)),
        (3, (widened,), (PEO,)),
        (4, (spurious,), ()),
    }


def test_the_surer_the_model_the_higher_the_rank():
    documents = [document(), document(text="Films of PVA melt early")]
    assert [one[0] for one in proposals(documents, [[sure(PEO, 0.9)], [sure(PEO, 0.99)]])] == [1, 0]


def test_one_wording_labelled_in_two_ways_is_found_though_the_model_cannot_tell():
    text = "PEO, PEO, PEO, PEO, PEO and PEOX"
    usual, odd = [Span(start, start + 3, "A") for start in range(0, 25, 5)], Span(10, 13, "B")
    torn = [sure(replace(span, label=label), 0.5) for span in usual for label in "AB"]
    (suspect,) = rank_suspects([document(*usual[:2], odd, *usual[3:], text=text)], [torn])
    assert (suspect.labelled, suspect.suggested) == ((odd,), (usual[2],))
    assert "Elsewhere in this document, “PEO” has A 4×" in suspect.evidence


def test_a_span_over_two_entities_is_split_rather_than_cut_down():
    both, parts = Span(0, 5, "A"), (Span(0, 2, "A"), Span(3, 5, "A"))
    assert proposals([document(both, text="PP/PE blends")], [list(map(sure, parts))]) == [(0, (both,), parts)]


def test_disputed_text_and_documents_without_spans_give_no_suspects():
    assert not rank_suspects([document(disputed=((9, 12),))], [[sure(PEO)]])
    assert not rank_suspects([document()], [[]])
