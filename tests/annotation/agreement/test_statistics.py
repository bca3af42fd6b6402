"""Each statistic against an independent implementation or a published worked example."""

from itertools import combinations
from random import Random

import krippendorff
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment
from scipy.stats import bootstrap
from sklearn.metrics import cohen_kappa_score, confusion_matrix
from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa

from annotation.agreement.measures import MOST_BUNDLES, Measure
from annotation.agreement.study import Study
from annotation.agreement.tokenising import token_bounds
from annotation.documents import Annotation, Span
from annotation.tokens import bio_tags, whitespace_tokens, word_tokens

LABELS = ("A", "B", "C")
CATEGORIES = ("O", *LABELS)
NAMES = ("a", "b", "c", "d")


def random_documents(seed, even, count=8):
    """Versions that share many spans. The rest cross, nest, and start in the middle of words."""
    random = Random(seed)
    documents = []
    for _ in range(count):
        text = " ".join(random.choices(["poly(x)", "3.5", "of", "𝛼-phase", "Tg,", "a/b"], k=random.randint(15, 40)))
        starts = random.choices(range(len(text) - 12), k=12)
        pool = [Span(start, start + random.randint(1, 12), random.choice(LABELS)) for start in starts]
        names = NAMES if even else random.sample(NAMES, random.randint(2, 4))
        documents.append((text, [Annotation(name, tuple(random.sample(pool, 7))) for name in names]))
    return documents


def ratings(documents):
    """A row for each annotator and a column for each token; NaN where they did not label it."""
    rows = {name: [] for name in NAMES}
    for text, annotations in documents:
        tokens = word_tokens(text)
        tags = {one.annotator: bio_tags(tokens, one.spans) for one in annotations}
        for name, row in rows.items():
            row += [CATEGORIES.index(tag[-1]) for tag in tags[name]] if name in tags else [np.nan] * len(tokens)
    return np.array(list(rows.values()), float)


def statsmodels_fleiss(table):
    return fleiss_kappa(aggregate_raters(table.T.astype(int))[0])


def rated(rows, labels):
    """One document whose words are the items. A row is one annotator's categories, and 0 is outside."""
    annotations = [
        Annotation(f"{name:02}", tuple(Span(2 * at, 2 * at + 1, labels[n - 1]) for at, n in enumerate(row) if n))
        for name, row in enumerate(rows)
    ]
    return "x " * len(rows[0]), annotations


def value(scores, measure=Measure.KAPPA):
    return scores[measure].value


@given(st.text("aZ19٣²._-( \n\xa0\x00\x1cé𝛼", max_size=25) | st.text(max_size=25))
def test_tokens_are_the_projects_own(text):
    for name, tokenise in (("words", word_tokens), ("whitespace", whitespace_tokens)):
        assert list(zip(*token_bounds(text, name), strict=True)) == tokenise(text)


@pytest.mark.parametrize("seed", range(3))
def test_fleiss_kappa_overall_by_label_and_by_document(seed):
    documents = random_documents(seed, even=True)
    study, table = Study.of(documents, LABELS), ratings(documents)
    assert value(study.overall) == pytest.approx(statsmodels_fleiss(table))
    marked = table[:, table.any(axis=0)]
    assert value(study.overall, Measure.MARKED_KAPPA) == pytest.approx(statsmodels_fleiss(marked))
    for number, label in enumerate(study.labels, 1):
        assert value(label.scores) == pytest.approx(statsmodels_fleiss(table == number))
        assert value(label.scores, Measure.MARKED_KAPPA) == pytest.approx(statsmodels_fleiss(marked == number))
    kappas = [value(document.scores) for document in study.documents()]
    assert kappas == sorted(kappas)
    assert kappas == pytest.approx([statsmodels_fleiss(ratings([documents[one.key]])) for one in study.documents()])


@pytest.mark.parametrize("seed", range(3))
def test_with_uneven_overlap_every_token_counts_once(seed):
    documents = random_documents(seed, even=False)
    votes = np.array([(ratings(documents) == category).sum(axis=0) for category in range(len(CATEGORIES))])
    raters = votes.sum(axis=0)
    assert len(set(raters)) > 1
    observed = ((votes * (votes - 1)).sum(axis=0) / (raters * (raters - 1))).mean()
    expected = ((votes / raters).mean(axis=1) ** 2).sum()
    assert value(Study.of(documents, LABELS).overall) == pytest.approx((observed - expected) / (1 - expected))


@pytest.mark.parametrize("seed", range(3))
def test_alpha_matches_the_krippendorff_package(seed):
    documents = random_documents(seed, even=False)
    study, table = Study.of(documents, LABELS), ratings(documents)

    def alpha(rows):
        return pytest.approx(krippendorff.alpha(rows, level_of_measurement="nominal"))

    assert value(study.overall, Measure.ALPHA) == alpha(table)
    assert value(study.pair("a", "c").scores, Measure.ALPHA) == alpha(table[[0, 2]])
    for number, label in enumerate(study.labels, 1):
        assert value(label.scores, Measure.ALPHA) == alpha(np.where(np.isnan(table), np.nan, table == number))


@pytest.mark.parametrize("seed", range(3))
def test_cohen_kappa_and_confusion_match_scikit_learn(seed):
    documents = random_documents(seed, even=False, count=12)
    study, table = Study.of(documents, LABELS), ratings(documents)
    confusion = 0
    for (first, ours), (second, theirs) in combinations(zip(NAMES, table, strict=True), 2):
        shared = ~np.isnan(ours + theirs)
        marked = shared & (ours + theirs > 0)
        scores = study.pair(first, second).scores
        assert value(scores) == pytest.approx(cohen_kappa_score(ours[shared], theirs[shared]))
        assert value(scores, Measure.MARKED_KAPPA) == pytest.approx(cohen_kappa_score(ours[marked], theirs[marked]))
        confusion += confusion_matrix(ours[shared], theirs[shared])
    assert study.confusion.tolist() == (confusion + confusion.T - np.diag(confusion.diagonal())).tolist()


def span_matches(ours, theirs):
    """Exact matches, matches that overlap at least, and the mean number of spans."""
    exact = ours & theirs
    fits = np.array([[a.label == b.label and a.overlaps(b) for b in theirs - exact] for a in ours - exact], ndmin=2)
    partly = fits[linear_sum_assignment(fits, maximize=True)].sum()
    return np.array([len(exact), len(exact) + partly, (len(ours) + len(theirs)) / 2])


@pytest.mark.parametrize("seed", range(3))
def test_span_f1_matches_sets_and_the_hungarian_method(seed):
    documents = random_documents(seed, even=False, count=12)
    study = Study.of(documents, LABELS)

    def check(scores, labels=LABELS, names=NAMES):
        total = 0
        for _, annotations in documents:
            sets = [{s for s in one.spans if s.label in labels} for one in annotations if one.annotator in names]
            if len(sets) > 1:
                total += np.mean([span_matches(*pair) for pair in combinations(sets, 2)], axis=0)
        assert value(scores, Measure.SPAN_F1) == pytest.approx(total[0] / total[2])
        assert value(scores, Measure.OVERLAP_F1) == pytest.approx(total[1] / total[2])

    check(study.overall)
    for label in study.labels:
        check(label.scores, labels=[label.label])
    for names in combinations(NAMES, 2):
        check(study.pair(*names).scores, names=names)


def test_one_long_span_does_not_match_many_short_ones():
    words = Annotation("a", (Span(0, 1, "A"), Span(2, 3, "A"), Span(4, 5, "A")))
    scores = Study.of([("x y z w", [words, Annotation("b", (Span(0, 5, "A"),))])], LABELS).overall
    assert [value(scores, measure) for measure in (Measure.KAPPA, Measure.SPAN_F1, Measure.OVERLAP_F1)] == [1, 0, 0.5]


def test_krippendorffs_worked_example():
    """Four observers and missing data, from "Computing Krippendorff's Alpha-Reliability" (2011): alpha is 0.743."""
    units = ["111", "2232", "3333", "3333", "2222", "1234", "4444", "1121", "2222", "555", "11", "3"]
    documents = [rated([[int(digit) - 1] for digit in unit], "ABCD") for unit in units]
    assert value(Study.of(documents, "ABCD").overall, Measure.ALPHA) == pytest.approx(0.743, abs=0.0005)


@pytest.mark.parametrize("count", [60, 3 * MOST_BUNDLES + 70])
def test_intervals_match_scipys_bootstrap_over_documents(count):
    random = np.random.default_rng(0)
    # Care differs between documents, so resampling tokens instead would give much too narrow an interval.
    kept = np.array([random.binomial(20, care) for care in random.beta(1, 0.5, count)])
    documents = [rated([[1] * 20 + [0] * 20, [1] * own + [0] * (40 - own)], LABELS) for own in kept]

    def f1(sample, axis):
        return 2 * sample.mean(axis) / (20 + sample.mean(axis))

    low, high = bootstrap([kept], f1, n_resamples=3000, method="percentile", rng=random).confidence_interval
    study = Study.of(documents, LABELS)
    assert study.overall[Measure.SPAN_F1].interval == pytest.approx((low, high), abs=0.08 * (high - low))
    assert all(score.interval[0] <= score.value <= score.interval[1] for score in study.overall.values())
    assert Study.of(documents, LABELS).overall == study.overall


def test_two_documents_get_no_interval():
    study = Study.of(random_documents(0, even=True, count=2), LABELS)
    assert all(score.value is not None and score.interval is None for score in study.overall.values())


@pytest.mark.parametrize(
    ("rows", "undefined", "reason"),
    [
        ([[1, 0]], set(Measure), "more than one annotator"),
        ([[0, 0], [0, 0], [0, 0]], set(Measure), "Nobody marked a span"),
        ([[1, 1], [1, 1], [1, 1]], {Measure.KAPPA, Measure.ALPHA, Measure.MARKED_KAPPA}, "in one category"),
        ([[1, 0], [1, 0], [1, 0]], {Measure.MARKED_KAPPA}, "Every marked token is in one category"),
    ],
)
def test_undefined_cases_say_why(rows, undefined, reason):
    study = Study.of([rated(rows, LABELS)] * 4, LABELS)
    for scores in (study.overall, study.labels[0].scores, *(document.scores for document in study.documents())):
        for measure, score in scores.items():
            if measure in undefined:
                assert (score.value, score.interval) == (None, None)
                assert reason in score.undefined
            else:
                assert (score.value, score.undefined) == (1, None)
    assert value(study.pair("00", "01").scores) == value(study.overall)
    assert {score.value for score in study.labels[1].scores.values()} == {None}


def test_an_annotator_who_marks_nothing_agrees_by_chance_alone():
    scores = Study.of([rated([[1, 0, 2, 0], [0, 0, 0, 0]], LABELS)], LABELS).pair("00", "01").scores
    assert (value(scores), value(scores, Measure.SPAN_F1)) == (0, 0)


def test_text_that_somebody_left_undecided_is_not_counted():
    agreed = Span(0, 1, "A")
    versions = [Annotation("a", (agreed, Span(4, 5, "B"))), Annotation("b", (agreed,), disputed=((4, 5),))]
    study = Study.of([("x y z", versions)], LABELS)
    assert (value(study.overall), value(study.overall, Measure.SPAN_F1), study.confusion.sum()) == (1, 1, 2)
    assert not study.patterns
