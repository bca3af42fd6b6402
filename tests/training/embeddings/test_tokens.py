import numpy as np
import pytest

from annotation.progress import SILENT
from guidelines.errors import UserError
from training.embeddings.analogies import read_analogies, score_analogies
from training.embeddings.preprocessing import sentence_tokens
from training.embeddings.vectors import Origin, Vectors, unit_length


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("NiFe is Fe_{50}Ni_{50}", "FeNi is FeNi"),
        ("Fe(III) and Fe^{3+}", "Fe (III) and Fe ^{3+}"),
        ("at 5GPa, 1.5 K or 10^{-3} mA cm^{-2}", "at <number> GPa <number> K or <number> mA cm−2"),
        ("Raman spectra of 2D PVC and pH", "raman spectra of 2D PVC and pH"),
        ("In films of In and Co-doped As", "in films of In and Co doped As"),
    ],
)
def test_preprocessing(text, tokens):
    assert [token.text for sentence in sentence_tokens(text) for token in sentence if token.text] == tokens.split()


def test_analogies_count_what_is_covered_and_what_is_right(tmp_path):
    places = {"Fe": [1, 0, 0], "iron": [1, 0, 1], "RuO2": [0, 1, 0], "ruthenium_oxide": [0, 1, 1], "salt": [-1, 0, 0]}
    matrix = unit_length(np.array(list(places.values()), np.float32))
    vectors = Vectors(list(places), np.ones(5, np.int64), matrix, {}, Origin(1, 5, 5, 1))
    path = tmp_path / "analogies.txt"
    path.write_text(": names\nFe iron O2Ru ruthenium_oxide\nFe iron RuO2 salt\n\n: rare\nFe iron Og oganesson\n")
    scores = score_analogies(vectors, read_analogies(path), SILENT)
    assert [(one.section, one.analogies, one.covered, one.accuracy) for one in scores] == [
        ("names", 2, 2, 50),
        ("rare", 1, 0, None),
        ("all", 3, 2, 50),
    ]
    path.write_text("Fe iron Cu\n")
    with pytest.raises(UserError, match="line 1: an analogy is four terms"):
        read_analogies(path)
