import shutil
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.documents import Document, Span
from annotation.preannotation import DictionaryTagger, GapFiller
from guidelines.loader import Guidelines


@pytest.fixture(scope="module")
def tagger(polymer):
    return DictionaryTagger(polymer)


def found(tagger, text, label=None):
    (spans,) = tagger.tag([Document("d", text)])
    return [text[span.start : span.end] for span in spans if label in (None, span.label)]


def with_terms(polymer, tmp_path, rows):
    folder = shutil.copytree(polymer.folder, tmp_path / "guidelines")
    (folder / "dictionaries" / "added").mkdir()
    (folder / "dictionaries" / "added" / "ours.csv").write_text("term,label,use\n" + rows, "utf-8")
    return DictionaryTagger(Guidelines(folder))


def test_a_typical_abstract(tagger):
    text = (
        "Poly(lactic acid) (PLA) with 3 wt% graphene oxide (GO) and glycerol was pressed at 180 °C for 5 min. "
        "Its tensile strength was 62 ± 2 MPa and its T_{g} 58 °C. The porosity also changed."
    )
    (spans,) = tagger.tag([Document("d", text)])
    assert [(text[span.start : span.end], span.label) for span in spans] == [
        ("Poly(lactic acid)", "POLYMER"),
        ("PLA", "POLYMER"),
        ("3 wt%", "MATERIAL_AMOUNT"),
        ("graphene oxide", "INORGANIC_MATERIAL"),
        ("GO", "INORGANIC_MATERIAL"),
        ("glycerol", "ORGANIC_MATERIAL"),
        ("tensile strength", "PROPERTY_NAME"),
        ("62 ± 2 MPa", "PROPERTY_VALUE"),
        ("T_{g}", "PROPERTY_NAME"),
        ("58 °C", "PROPERTY_VALUE"),
    ]


@pytest.mark.parametrize(
    "name",
    [
        "low density polyethylene",
        "polyvinyl alcohol",
        "polyvinylalcohol",
        "poly (vinyl alcohol)",
        "Polyethylene glycol",
        "poly[2-(4-bromophenoxy)ethyl acrylate]",
        "polystyrene-b-poly(4-iodostyrene)",
        "sulfonated poly(phenylene quinoxaline)",
        "polyvinyl stearate",
        "P(VDF-CFE)",
        "PS-b-PXY",
        "PEO-5",
        "Nafion 117",
        "nylon-6,6",
    ],
)
def test_a_polymer_is_one_whole_span(tagger, name):
    assert found(tagger, f"This polymer,\n{name}, was dried.") == [name]


@pytest.mark.parametrize("name", ["SiO2", "SiO_{2}", "SiO₂", "Mg(OH)_{2}", "Carbon-nanotubes"])
def test_spellings_of_a_filler(tagger, name):
    assert found(tagger, f"PMMA holds {name}.", "INORGANIC_MATERIAL") == [name]


@pytest.mark.parametrize(
    "text",
    [
        "The pan and the peg in this polymer lab are for a pet.",
        "The polymer is a polycrystalline, polydisperse polyhedron after polymerization.",
        "PURPOSE: A polymer was washed in PBS, dissolved in N,N-dimethylformamide, and DSC showed nothing.",
        "The PL of a PC cavity and PS spheres was seen by PET, and P(E) was flat in ethylene.",
        "The polymer formed a photonic crystal (PC). The PC was blue.",
        "The polymer's fraction w_{PS} grew.",
    ],
)
def test_look_alikes_are_left_alone(tagger, text):
    assert found(tagger, text) == []


def test_short_abbreviations_count_among_polymers(tagger):
    assert found(tagger, "PS and PMMA were mixed.") == ["PS", "PMMA"]
    assert found(tagger, "PLA fibres were spun.") == ["PLA"]


def test_a_defined_abbreviation_takes_the_label_of_its_long_form(tagger):
    text = "Polybenzimidazole was doped with phosphoric acid (PA). More PA stayed in carbon nanofibers (CNFs) and CNF."
    assert found(tagger, text, "INORGANIC_MATERIAL") == [
        *("phosphoric acid", "PA", "PA"),
        *("carbon nanofibers", "CNFs", "CNF"),
    ]


def test_a_code_for_a_mixture_keeps_its_parts(tagger):
    text = "Polysulfone/graphene oxide (PSf/GO) sheets and PVA-GO were made."
    assert found(tagger, text) == ["Polysulfone", "graphene oxide", "PSf", "GO", "PVA", "GO"]


def test_sample_codes_and_systematic_monomers(tagger):
    text = "A copolymer of 2,6-bis(4-aminophenoxy)pyridine (BAPY) was cast. The QX-20 membrane beat QX-20's parent."
    assert found(tagger, text, "MONOMER") == ["2,6-bis(4-aminophenoxy)pyridine", "BAPY"]
    assert found(tagger, text, "POLYMER") == ["QX-20", "QX-20"]


@pytest.mark.parametrize(
    ("sentence", "values"),
    [
        ("The ionic conductivity is 1.2 × 10^{-3} S cm^{-1} at 60 °C.", ["1.2 × 10^{-3} S cm^{-1}"]),
        ("The dielectric constant is 8.4 at 1 kHz after 3 washes.", ["8.4"]),
        ("Melting points were 150, 160 and 171 °C.", ["150", "160", "171 °C"]),
        ("The tensile strength rose from 20 to 45 MPa.", ["20", "45 MPa"]),
        ("The tensile strength ranged from 20 to 45 MPa.", ["20 to 45 MPa"]),
        ("The transmittance was ~90%.", ["~90%"]),
        ("It has a 3.6 GPa tensile strength.", ["3.6 GPa"]),
        ("The T_{g} rose by 12 °C and the porosity was 30% higher.", []),
        ("The porosity was studied in 3 samples of 20 μm after 2 h.", []),
        ("It was dried at a heating rate of 10 °C/min.", []),
        ("At t = 0.5 it froze, and the porosity grew with 10 wt% of salt solution.", []),
        ("The water uptake was 25 wt%.", ["25 wt%"]),
    ],
)
def test_values_are_told_from_conditions_changes_and_counts(tagger, sentence, values):
    assert found(tagger, f"PMMA was made. {sentence}", "PROPERTY_VALUE") == values


def test_a_property_is_known_by_its_last_word(tagger):
    text = "The PDMS tape had an excellent dry peel strength of 4 N/cm."
    assert found(tagger, text) == ["PDMS", "dry peel strength", "4 N/cm"]


def test_amounts(tagger):
    text = "A PLA/PCL 70/30 blend held 5% silica and 10 phr of glycerol. It was cast from a 12 wt% solution."
    assert found(tagger, text, "MATERIAL_AMOUNT") == ["70/30", "5%", "10 phr"]


def test_a_team_adds_relabels_hides_and_switches_off_terms(polymer, tmp_path):
    rows = "zorbite,inorganic,\nglycerol,MONOMER,\nsilica column,,\npolystyrene,POLYMER,no\nPMMA,POLYMER,off\n"
    tagger = with_terms(polymer, tmp_path, rows)
    text = "Chitosan, zorbites, glycerol, a silica column, silica, polystyrene and PMMA."
    assert found(tagger, text) == ["Chitosan", "zorbites", "glycerol", "silica"]
    assert found(tagger, text, "MONOMER") == ["glycerol"]


def test_a_switched_off_term_does_not_hide_a_shorter_one(polymer, tmp_path):
    tagger = with_terms(polymer, tmp_path, "fumed silica,INORGANIC,no\n")
    assert found(tagger, "PMMA with fumed silica.") == ["PMMA", "silica"]


def test_a_switched_off_property_is_not_guessed_from_its_last_word(polymer, tmp_path):
    tagger = with_terms(polymer, tmp_path, "dry peel strength,PROPERTY_NAME,no\n")
    assert found(tagger, "The PDMS tape had a dry peel strength of 4 N/cm.", "PROPERTY_NAME") == []


def test_an_ontology_with_no_polymers_or_values(tmp_path):
    labels = {"MAT": "material", "PRO": "property", "CMT": "other"}
    ontology = "".join(f'[[labels]]\nname = "{name}"\nrole = "{role}"\n' for name, role in labels.items())
    (tmp_path / "ontology.toml").write_text('name = "ours"\n' + ontology)
    text = "X-ray diffraction (XRD) gave the hardness of GaN on polystyrene at 5 K. XRD is quick."
    assert found(DictionaryTagger(Guidelines(tmp_path)), text) == []
    (tmp_path / "dictionaries").mkdir()
    (tmp_path / "dictionaries" / "all.csv").write_text("term,label\nGaN,MAT\nhardness,PRO\nx-ray diffraction,CMT\n")
    assert found(DictionaryTagger(Guidelines(tmp_path)), text) == ["X-ray diffraction", "XRD", "hardness", "GaN", "XRD"]


PIECES = [*"()[]{}_^ ,.-/:%\nİß𝛼", "poly", "PVA", "P1", " of ", "T_{g}", "12", " °C", " wt%", "silica", "4,4'-", "-b-"]


@given(st.one_of(st.text(), st.lists(st.sampled_from([*PIECES, "polymer ", " strength", " film"])).map("".join)))
def test_spans_are_in_order_and_apart_in_any_text(tagger, text):
    (spans,) = tagger.tag([Document("d", text)])
    assert all(0 <= span.start < span.end <= len(text) for span in spans)
    assert all(one.end <= other.start for one, other in pairwise(spans))


def test_the_second_tagger_fills_only_gaps(tagger):
    class Model:
        name = "model-3"

        def tag(self, documents):
            return [[Span(0, 9, "POLYMER_CLASS")] for _ in documents]

    both = GapFiller(Model(), tagger)
    assert both.tag([Document("d", "PMMA film on silica")]) == [
        [Span(0, 9, "POLYMER_CLASS"), Span(13, 19, "INORGANIC_MATERIAL")]
    ]
    assert both.name == "model-3+dictionary"


@pytest.mark.parametrize(
    "text",
    [
        "The absorption band of PMMA was followed with a 660 nm probe beam.",
        "The samples show high transparency, with cullet making up to 80% of their weight.",
    ],
)
def test_a_number_that_describes_something_else_is_no_value(tagger, text):
    assert found(tagger, text, "PROPERTY_VALUE") == []
