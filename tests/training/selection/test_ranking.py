from dataclasses import dataclass, field

import pytest

from annotation.documents import LabelledDocument, Span
from annotation.preannotation import DictionaryTagger
from training.selection import ranking
from training.selection.curves import MeanPoint, Point, Saving
from training.selection.edits import edits_needed
from training.selection.ranking import Ranking
from training.selection.repeats import INDEXED_TOGETHER, Repeats

TEXTS = {1: "Nothing is named here.", 2: "Polystyrene and PMMA were blended.", 3: "Polyethylene was stretched."}


@dataclass
class SlowModel:
    """Takes ten seconds of a made-up clock for each abstract, and doubts its first word."""

    name: str = "slow"
    read: list = field(default_factory=list)

    def monotonic(self):
        return 10.0 * len(self.read)

    def tag(self, documents):
        self.read += [document.text for document in documents]
        return [[Span(0, document.text.index(" "), "MONOMER", 0.5)] for document in documents]


@pytest.fixture(scope="module")
def dictionary(polymer):
    return DictionaryTagger(polymer)


def test_a_slow_model_reads_the_best_by_the_dictionaries_which_rank_the_rest(dictionary, monkeypatch):
    monkeypatch.setattr(ranking, "time", model := SlowModel())
    choices = list(Ranking("default", dictionary, model, ()).ranked(TEXTS, deadline=15))
    assert model.read == [TEXTS[2], TEXTS[3]]
    assert [(choice.candidate.key, choice.reason.split()[1]) for choice in choices] == [
        (3, "model"),
        (2, "model"),
        (1, "dictionaries"),
    ]


def test_the_model_finds_an_aimed_label_that_the_dictionaries_miss(dictionary):
    def fits(text, spans):
        return text == TEXTS[1] and any(span.label == "MONOMER" for span in spans)

    for model, keys in ((None, []), (SlowModel(), [1])):
        choices = Ranking("default", dictionary, model, (), fits).ranked(TEXTS)
        assert [choice.candidate.key for choice in choices] == keys


def test_a_text_is_admitted_once_however_many_come_between():
    repeats = Repeats(["The PS film (cast twice) was tough."])
    texts = [f"sample {number} of {number + 1}" for number in range(2 * INDEXED_TOGETHER + 5)]
    assert all(map(repeats.admit, texts))
    assert not any(map(repeats.admit, [*map(str.upper, texts), "The PS film ( cast twice ) was tough ."]))


@pytest.mark.parametrize(
    ("suggested", "edits"),
    [
        ([], 2),
        ([(0, 5, "A"), (6, 11, "B")], 0),
        ([(0, 5, "B"), (6, 11, "B")], 1),
        ([(0, 5, "A"), (6, 15, "B")], 1),
        ([(0, 5, "A"), (6, 15, "A")], 2),
        ([(0, 11, "A")], 2),
        ([(0, 5, "A"), (6, 11, "B"), (12, 15, "B")], 1),
    ],
)
def test_edits(suggested, edits):
    document = LabelledDocument("", "nylon fibre mat", (Span(0, 5, "A"), Span(6, 11, "B")))
    assert edits_needed(document, [Span(*span) for span in suggested]) == edits


def curve(*points):
    return [Point(abstracts=n, words=words, off_topic=0, f1=f1, edits=0) for n, (words, f1) in enumerate(points, 1)]


def test_a_saving_is_read_between_rounds_and_says_where_random_wins():
    baseline = curve((100, 50), (200, 56), (400, 60))
    saving = Saving.of(curve((80, 40), (150, 52), (250, 62)), baseline)
    assert (saving.words_to_match, saving.share_of_words, saving.behind_at) == (230, 0.575, [2])
    assert Saving.of(curve((100, 55), (300, 59)), baseline).share_of_words is None
    assert Saving.of(curve((100, 61), (300, 59)), baseline).words_to_match == 100


def test_a_band_runs_from_the_lowest_seed_to_the_highest():
    mean = MeanPoint.of([curve((words, f1))[0] for words, f1 in ((90, 50), (100, 51), (110, 55))])
    assert (mean.abstracts, mean.words, mean.f1, mean.f1_low, mean.f1_high) == (1, 100, 52, 50, 55)
