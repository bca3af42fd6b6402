import shutil

from annotation.tokens import word_tokens
from guidelines.loader import Guidelines
from training.cues import CUES, DICTIONARY_CUE, CueReader, Dictionaries, cue_values


def test_each_cue_marks_the_words_it_is_about(polymer):
    text = "Poly(vinyl alcohol) (PVA) melts. The PVA film had a tensile strength of 40 MPa here."
    tokens = word_tokens(text)
    cues = CueReader(Dictionaries.of(polymer), polymer.ontology.names)(text, tokens)
    assert cues.shape == (len(tokens), CUES)
    assert cues.max() < cue_values(len(polymer.ontology.names))
    marked = [" ".join(text[slice(*token)] for token, cue in zip(tokens, row, strict=True) if cue) for row in cues.T]
    assert marked[2:] == [
        "( vinyl alcohol ) ( PVA )",
        "Poly ( vinyl alcohol ) PVA PVA",
        "40 MPa",
        "The PVA film had a tensile strength of 40 MPa here .",
        "Poly ( vinyl alcohol ) PVA PVA tensile strength 40 MPa",
    ]


def test_imported_terms_which_may_come_from_validation_labels_are_not_used(polymer, tmp_path):
    folder = shutil.copytree(polymer.folder, tmp_path / "guidelines")
    (folder / "dictionaries/added").mkdir()
    (folder / "dictionaries/added/from-labels.csv").write_text("term,label\nleakene,POLYMER\n")
    (folder / "dictionaries/ours.csv").write_text("term,label\nteamene,POLYMER\n")
    read_cues = CueReader(Dictionaries.of(Guidelines(folder)), polymer.ontology.names)
    text = "leakene teamene"
    assert [bool(cue) for cue in read_cues(text, word_tokens(text))[:, DICTIONARY_CUE]] == [False, True]
