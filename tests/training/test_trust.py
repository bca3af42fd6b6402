from annotation.documents import LabelledDocument, Span
from annotation.preannotation import DictionaryTagger
from training.trust import measure_trust

TEXT = "A film of polystyrene was filled with graphene oxide."
LABELS = ("POLYMER", "INORGANIC_MATERIAL")


def test_trust_follows_the_teams_labels_and_fades_as_they_grow(polymer):
    only_the_polymer = LabelledDocument("", TEXT + " So it goes." * 200, (Span(10, 21, "POLYMER"),))
    few, many = (measure_trust([only_the_polymer] * count, DictionaryTagger(polymer), LABELS) for count in (20, 200))
    assert few[0] > 5 > 0.5 > few[1]
    assert many[0] < few[0] / 4
