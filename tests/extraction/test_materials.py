import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.documents import Span
from extraction.materials import MaterialResolver
from guidelines.loader import Guidelines
from guidelines.ontology import Role

LABELS = {"": "POLYMER", "c:": "POLYMER_CLASS", "m:": "MONOMER", "i:": "INORGANIC_MATERIAL"}


@pytest.fixture(scope="module")
def resolver(polymer):
    return MaterialResolver(polymer)


def resolve(resolver, marked):
    """Mentions stand in <angle brackets>, with a prefix from LABELS."""
    text, spans = "", []
    for piece in re.finditer(r"<((?:[cmi]:)?)([^>]*)>|[^<]+", marked):
        if piece[2]:
            spans.append(Span(len(text), len(text) + len(piece[2]), LABELS[piece[1]]))
        text += piece[2] or piece[0]
    return text, resolver.resolve(text, spans)


def groups(resolver, marked):
    text, materials = resolve(resolver, marked)
    return [([text[span.start : span.end] for span in one.mentions], one.normalized) for one in materials]


@pytest.mark.parametrize(
    ("name", "standard"),
    [
        ("PMMA", "poly(methyl methacrylate)"),
        ("Polymethylmethacrylate", "poly(methyl methacrylate)"),
        ("POLYSTYRENE", "polystyrene"),
        ("neat PEO films", "poly(ethylene oxide)"),
        ("polyether sulphone", "polyethersulfone"),
        ("poly(vinylidene flouride)", "poly(vinylidene fluoride)"),
        ("polypyrole", "polypyrrole"),
        ("poly(ɛ‐caprolactone)", "polycaprolactone"),
        ("Nylon-6,6", "polyamide 66"),
        ("PVdF", "poly(vinylidene fluoride)"),
        ("polyimides", "polyimide"),
        ("PUs", "polyurethane"),
        ("Nafion 117", "Nafion"),
        ("recycled PET", "poly(ethylene terephthalate)"),
        ("pmma", None),
        ("PEI", None),
        ("sulfonated PMMA", None),
        ("poly(ethyl ethacrylate)", None),
        ("poly(3-vinylpyridine)", None),
        ("PLA/PCL", None),
        ("PEO-2", None),
    ],
)
def test_standard_names(resolver, name, standard):
    assert groups(resolver, f"<{name}>") == [([name], standard)]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("PLA", "PGA"),
        ("PA6", "PA66"),
        ("PLA", "PLLA"),
        ("PXA", "PXB"),
        ("nylon 610", "nylon 612"),
        ("Nafion 115", "Nafion 117"),
        ("PET", "recycled PET"),
        ("poly(ethyl methacrylate)", "poly(methyl methacrylate)"),
        ("poly(ethyl sorbate)", "poly(methyl sorbate)"),
        ("poly(siloxane amide)", "poly(siloxane imide)"),
        ("poly(2-vinylquinoline)", "poly(4-vinylquinoline)"),
        ("poly(o-xylyl sorbate)", "poly(p-xylyl sorbate)"),
        ("poly(benzyl sorbate)", "poly(benzoyl sorbate)"),
        ("fluorinated polyarylate", "fluorinated polyacrylate"),
        ("poly(styrene-co-HEA)", "poly(styrene-co-HEMA)"),
        ("polyurethane VII", "polyurethane VIII"),
        ("silicon microgel", "silicone microgel"),
        ("carbon fibers", "carbon particles"),
    ],
)
def test_near_names_of_different_materials_stay_apart(resolver, one, other):
    assert [names for names, _ in groups(resolver, f"<{one}> and <{other}>")] == [[one], [other]]


@pytest.mark.parametrize(
    ("marked", "standard"),
    [
        ("<Polylactide> is stiff, but <PLA> and <poly(lactic acid)> melt.", "poly(lactic acid)"),
        ("<Poly(hexyl sorbate)> (<PHS>), <PHSs> and <poly(hexyl sorbtae)>.", None),
        ("<Polysulfone> (<PS>) was cast. <PS> is strong.", "polysulfone"),
        ("<Poly(propyl sorbate)> (<PPS>) was cast. <PPS> is soft.", None),
        ("<PS> is soft. <PS> (<polysulfone>) is not.", "polysulfone"),
        ("Poly(propyl sorbate) (<PS>) was cast. <PS> is soft.", None),
        ("Sulfonated <poly(ether ether ketone)> (<SPEEK>) and <SPEEK>.", "sulfonated poly(ether ether ketone)"),
        ("A <poly(vinyl alcohol)> hydrogel (<PVA>) and <PVA>.", "poly(vinyl alcohol)"),
        ("The <c:polyester> (<PET>) and <PET>.", "poly(ethylene terephthalate)"),
        ("<Nylon 12> (<S1>) and <S1>.", "polyamide 12"),
        ("<Polyetherimide> is stiff, so <PEI> is used.", "polyetherimide"),
        ("<i:Phosphoric acid> (<i:PA>) and <i:PA>.", None),
    ],
)
def test_mentions_of_one_material_are_joined(resolver, marked, standard):
    assert [(len(names), name) for names, name in groups(resolver, marked)] == [(marked.count("<"), standard)]


@pytest.mark.parametrize(
    ("marked", "last"),
    [
        ("<Polyetherimide> and <polyethylenimine>; <PEI>", None),
        ("<Polysulfone> was blended with <PS>", None),
        ("<Polysulfone> (<PSU>) was blended with <PS>", "polystyrene"),
        ("<Polysulfone> (<PS>) gave <PS-100>", "polysulfone"),
        ("<Polypropylene> (<PP-Br>)", None),
        ("<m:PEG>", None),
    ],
)
def test_an_abbreviation_is_not_guessed(resolver, marked, last):
    assert groups(resolver, marked)[-1][1] == last


def test_numbered_samples_stay_apart_and_keep_their_class(resolver):
    _, materials = resolve(resolver, "A <c:polyimide> (<PI-1>) and a <c:polyimide> (<PI-2>). <PI-1> is stiff.")
    assert [(len(one.mentions), one.polymer_class) for one in materials] == [(3, "polyimide"), (2, "polyimide")]


@pytest.mark.parametrize(
    ("name", "polymer_class"),
    [
        ("PET", "polyester"),
        ("poly(4-iodophenyl methacrylate)", "polymethacrylate"),
        ("fluorinated polyimides", "polyimide"),
        ("poly(sorbate-co-methyl methacrylate)", None),
        ("polyurethane acrylate", None),
    ],
)
def test_classes(resolver, name, polymer_class):
    assert [one.polymer_class for one in resolve(resolver, f"<{name}>")[1]] == [polymer_class]


def test_the_commonest_role_wins(resolver):
    _, materials = resolve(resolver, "<i:POSS>, <POSS>, <i:POSS> and <m:styrene>")
    assert [one.role for one in materials] == [Role.MATERIAL, Role.MONOMER]


def test_guidelines_with_no_polymer_table(tmp_path):
    (tmp_path / "ontology.toml").write_text('name = "ours"\n[[labels]]\nname = "POLYMER"\nrole = "material"\n')
    found = groups(MaterialResolver(Guidelines(tmp_path)), "<Indium tin oxide> (<ITO>) on <polystyrene>")
    assert found == [(["Indium tin oxide", "ITO"], None), (["polystyrene"], None)]


@given(
    st.lists(st.sampled_from([*"()[] -/s1İ", "poly", "PS", " (PS)", "styrene", " film", "neat "]), min_size=1).map(
        "".join
    ),
    st.data(),
)
def test_every_mention_belongs_to_exactly_one_material(resolver, text, data):
    ends = st.lists(st.integers(0, len(text)), min_size=2, max_size=2, unique=True).map(sorted)
    spans = [Span(start, end, "POLYMER") for start, end in data.draw(st.lists(ends, max_size=6))]
    materials = resolver.resolve(text, [*spans, Span(0, 1, "PROPERTY_NAME")])
    assert sorted(span for one in materials for span in one.mentions) == sorted(spans)
