import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.formulae import find_formulae, is_formula, normal_formula
from guidelines.errors import UserError


@pytest.mark.parametrize(
    ("normal", "spellings"),
    [
        ("FeNi", ["NiFe", "Fe50Ni50", "Fe_{0.5}Ni_{0.5}", "Ni₅₀Fe₅₀", "Fe1Ni1"]),
        ("MoS2", ["MoS_{2}", "S2Mo", "MoS$_2$"]),
        ("CaLa2Mn3O9", ["La_{2/3}Ca_{1/3}MnO_{3}", "La2CaMn3O9"]),
        ("AlxGa1-xAs", ["Ga1-xAlxAs", "Al_{x}Ga_{1−x}As"]),
        ("CuSO4·5H2O", ["CuSO4·5H2O", "CuSO_{4}.5H_{2}O"]),
        ("ZnO:Al", ["ZnO:Al", "Al:ZnO", "Al-doped ZnO"]),
        ("Y2O3:Eu", ["Y2O3:Eu3+", "Y_{2}O_{3}:Eu^{3+}"]),
    ],
)
def test_spellings_of_one_material_have_one_normal_form(normal, spellings):
    assert {normal_formula(spelling) for spelling in spellings} == {normal}


def test_different_materials_stay_apart():
    words = "C60 C70 C2H2 C6H6 CO Co CO2 FeNi Fe3Ni CuSO4 CuSO4·5H2O ZnO ZnO:Al SiO2 SiOx BN WS2 H2O H2O2 (Ga,Mn)As"
    words += " Si Si0.9999B0.0001 Si0.99995B0.00005"
    forms = [normal_formula(word) for word in words.split()]
    assert None not in forms and len(set(forms)) == len(forms)


@pytest.mark.parametrize(
    "kind",
    [
        "PVC PS CNF BCS SOC UV YBCO PVP PCB",
        "NCs PSCs NPs AuNCs AgNW PVAc PNIPAm",
        "In As He Be By Six I K GeV NaN HeLa Tc",
        "SU8 PC12 H1N1 S1 B20 PS2 HSP70 PVC2 Bi2212",
        "Fe(III) Cr(VI) Fe3+ (TiO2) Si(111)",
    ],
)
def test_words_that_only_spell_elements_are_no_formulae(kind):
    assert [word for word in kind.split() if is_formula(word) or normal_formula(word)] == []


def test_formulae_are_found_in_text():
    text = "In Fe^{3+}-doped titania (TiO_{2}), PS and Ba(Fe1-xCox)2As2/Si(111) differ from α-Fe2O3, as P_{CO2} does."
    assert [text[start:end] for start, end in find_formulae(text)] == ["TiO_{2}", "Ba(Fe1-xCox)2As2", "Si", "Fe2O3"]


@given(st.lists(st.sampled_from([*"()[],:.0129xO", "Fe", "Xe", "C", "_{1/0}", "_{.}", "_{2/3}", "·H2O"]), max_size=9))
def test_every_formula_has_a_normal_form(pieces):
    word = "".join(pieces)
    assert is_formula(word) == bool(normal_formula(word))


def test_a_missing_library_is_named_and_never_changes_a_result(monkeypatch):
    normal_formula.cache_clear()
    monkeypatch.setattr("guidelines.extras.find_spec", lambda name: None)
    assert is_formula("NiFe")
    with pytest.raises(UserError, match=r"pip install .*\[inorganic\]"):
        normal_formula("NiFe")


def test_polymers_never_load_pymatgen():
    script = """
import sys
from annotation.documents import Document
from annotation.preannotation import DictionaryTagger
from extraction.extractor import Extractor
from guidelines.loader import Guidelines
polymer, text = Guidelines.starter("polymer"), "Polystyrene with 5 wt% TiO2 has a Tg of 105 °C."
(spans,), extractor = DictionaryTagger(polymer).tag([Document("", text)]), Extractor(polymer)
assert extractor.extract(text, spans) and "pymatgen" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)
