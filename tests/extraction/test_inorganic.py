import pytest

from annotation.documents import Document, Span
from annotation.preannotation import DictionaryTagger
from extraction.extractor import Extractor
from guidelines.errors import UserError
from guidelines.loader import Guidelines

INORGANIC = Guidelines.starter("inorganic")


@pytest.fixture(scope="module")
def tag():
    tagger = DictionaryTagger(INORGANIC)
    return lambda text: tagger.tag([Document("", text)])[0]


@pytest.fixture(scope="module")
def extractor():
    return Extractor(INORGANIC)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Cubic ZnO films for sensors, grown by sputtering, show toughness in Brillouin spectroscopy.",
            "Cubic=SPL, ZnO=MAT, films=DSC, sensors=APL, sputtering=SMT, toughness=PRO, Brillouin spectroscopy=CMT",
        ),
        ("In PVC and PS, CNF and NCs take up CO_{2} and Ar, as Fe^{3+} does.", ""),
        ("Hafnium ditelluride (HfTe_{2}) is no RFe2O4.", "Hafnium ditelluride=MAT, HfTe_{2}=MAT, RFe2O4=MAT"),
        ("The Bayesian network (BN) is small, and the BN is quick.", ""),
    ],
)
def test_suggestions(tag, text, expected):
    assert ", ".join(f"{text[span.start : span.end]}={span.label}" for span in tag(text)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Titania has a band gap of 3200 meV at 300 K.", [("Titania", "TiO2", "band gap", 3.2)]),
        ("The Curie temperature of Ni50Fe50 was found to be 790 K.", [("Ni50Fe50", "FeNi", "Curie temperature", 790)]),
        ("We grew La0.7Sr0.3MnO3 (LSMO). LSMO has a 1.5 eV gap.", [("LSMO", "Sr3La7Mn10O30", "band gap", 1.5)]),
        ("We grew ZnO. Adding Ni as Ni-doped layers gives a band gap of 3 eV.", [("ZnO", "ZnO", "band gap", 3)]),
        ("We study ASnI3 (A = Rb, Cs). The band gap is 1.3 eV.", [("ASnI3", None, "band gap", 1.3)]),
        ("MgB2 is a superconductor with a gap of 7 meV.", [("MgB2", "MgB2", "superconducting gap", 7)]),
        (
            "The band gaps of GaP and InP are 2.3 and 1.3 eV, respectively.",
            [("GaP", "GaP", "band gap", 2.3), ("InP", "InP", "band gap", 1.3)],
        ),
        (
            "Both GaN and ZnO have a band gap of 3.4 eV.",
            [("GaN", "GaN", "band gap", 3.4), ("ZnO", "ZnO", "band gap", 3.4)],
        ),
        ("CdS has a band gap of 2.4 eV and an emission centred at 2.1 eV.", [("CdS", "CdS", "band gap", 2.4)]),
        ("IrMn has a perpendicular anisotropy of 2 meV.", [("IrMn", "MnIr", "perpendicular anisotropy", 2)]),
        ("Fe1/4TaS2 has a Curie temperature of 160 K.", [("Fe1/4TaS2", "Ta4FeS8", "Curie temperature", 160)]),
        ("CoS2 has an anomalous Hall conductivity of 90 S/cm.", [("CoS2", "CoS2", "Hall conductivity", 90)]),
        ("CoS2 has a topological Hall resistivity of 2 Ω cm.", [("CoS2", "CoS2", "Hall resistivity", 2)]),
        ("The band gap of GaAs is predicted with an error of 0.1 eV.", []),
        ("The shift of the band gap of GaAs is 0.2 eV, and in-gap states are 0.4 eV deep.", []),
        ("Metallic 2H-TaS2 of 50 nm is ferromagnetic in 3 of 4 samples on Au(111).", []),
    ],
)
def test_records(tag, extractor, text, expected):
    records = extractor.extract(text, tag(text))
    assert [(one.material, one.material_normalized, one.property, one.value) for one in records] == expected


@pytest.mark.parametrize(
    ("introduction", "material"),
    [
        ("We grew CrN on a MgO substrate. The MgO was cleaned first.", "CrN"),
        ("We reduced BaTiO3, using CaH2 as a getter.", "BaTiO3"),
        ("We grew EuB6 from molten Al and then removed NaCl.", "EuB6"),
        ("ThCr2Si2-type phases abound. We grew one.", None),
        ("We report a new carbon allotrope. Its carbon layers buckle.", None),
        ("We report a carbon allotrope, named tetrahexene.", "tetrahexene"),
        ("We present Argentene, a new two-dimensional silver allotrope.", "Argentene"),
        ("The layers were covered with gold. We then heated them.", None),
        ("We grew tellurium nanowires.", "tellurium"),
        ("We study defects in silicon.", "silicon"),
        ("We made Ti-Nb-O coatings.", "Ti-Nb-O"),
        ("We made Mg-1.5 wt.%Mn rods.", "Mg-1.5 wt.%Mn"),
        ("We made Fe-Co-doped ZnO.", "ZnO"),
        ("Hydrides such as H3S are known. H3S is hot. Here we study a layer of ZnO.", "ZnO"),
        ("We study Cu2O in an FTO/TiO2/Cu2O/Au cell.", "Cu2O"),
        ("We study Na_{x}M_{2}(PO_{4})_{3}.", "Na_{x}M_{2}(PO_{4})_{3}"),
        ("We made (PEA)_{2}PbI_{4} films.", "(PEA)_{2}PbI_{4}"),
    ],
)
def test_which_material_carries_over_to_the_next_sentence(tag, extractor, introduction, material):
    text = f"{introduction} The band gap is 1.2 eV."
    assert [record.material for record in extractor.extract(text, tag(text))] == [material]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The band gap is 1.5 (1.0) eV for GaAs (InP).", [("GaAs", 1.5), ("InP", 1)]),
        ("CrI3 (CrBr3) has a Curie temperature of 61 K (33 K).", [("CrI3", 61), ("CrBr3", 33)]),
        ("We study SnSe (SnS). The ZT is 2.6 (1.1) at 900 K.", [("SnSe", 2.6), ("SnS", 1.1)]),
        ("Titania (TiO2) has a band gap of 3.2 eV (300 K).", [("TiO2", 3.2)]),
        ("The ZT of SnSe is 2.6 (0.3).", [("SnSe", 2.6)]),
        ("The SrTiO3 substrate has a band gap of 3.2 eV.", [("SrTiO3", 3.2)]),
        ("We made Ti-6Al-4V with a hardness of 3 GPa.", [(None, 3)]),
        ("We cooled RFeO3, with R = Er, Tm, and Yb from 3 K to 300 K.", []),
        ("MnSe shows magnetoresistance (20%) and electroresistance (50%).", [("MnSe", 20)]),
    ],
)
def test_whose_value_it_is(tag, extractor, text, expected):
    assert [(one.material_normalized, one.value) for one in extractor.extract(text, tag(text))] == expected


@pytest.mark.parametrize(
    ("material", "normal"),
    [("cubic β-SiC (x = 1)", "SiC"), ("TiO_{2", "TiO2"), ("α-Fe", "Fe"), ("Fe nitride", None), ("WS2-MoS2", None)],
)
def test_a_models_loose_spans_still_give_standard_names(extractor, material, normal):
    text = f"The quasi-direct band gap width is 2 eV in {material}"
    (record,) = extractor.extract(text, [Span(4, 31, "PRO"), Span(43, len(text), "MAT")])
    assert (record.property, record.material_normalized) == ("band gap", normal)


def test_an_element_of_the_formula_or_a_space_group_makes_no_composite(tag, extractor):
    samples = {"Al1-xScxN with 30 at% Sc": "neat", "The I4/mmm phase of SnO": "neat", "The TiO2/CdS film": "composite"}
    for sample, composition in samples.items():
        text = f"{sample} has a band gap of 3 eV."
        (record,) = extractor.extract(text, tag(text))
        assert record.composition == composition


def test_an_abbreviation_counts_as_what_its_abstract_defines(polymer, unmark):
    def identities(marked):
        return {one.identity for one in Extractor(polymer).entities(*unmark(marked))}

    assert identities("«P PS» has a «N Tg» of «V 100 °C»") == {"polystyrene", "glasstransitiontemperature"}
    assert identities("«P polysulfide» («P PS»), and «P PS» again") == {"polysulfide"}


def test_extraction_names_the_missing_extra(monkeypatch):
    monkeypatch.setattr("guidelines.extras.find_spec", lambda name: None)
    with pytest.raises(UserError, match=r"needs pymatgen.*pip install"):
        Extractor(INORGANIC)
