import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.abbreviations import find_abbreviations


def pairs(text):
    return [(found.short, found.long) for found in find_abbreviations(text)]


@pytest.mark.parametrize(
    ("long", "short"),
    [
        ("poly(vinyl alcohol)", "PVA"),
        ("poly (vinyl alcohol)", "PVA"),
        ("poly(propylene)", "PP"),
        ("low-density polyethylene", "LDPE"),
        ("poly[2-(dimethylamino)ethyl methacrylate]", "PDMAEMA"),
        ("poly{2,5-bis[(4-methoxyphenyl)oxycarbonyl]styrene}", "PMPCS"),
        ("poly(vinylidene fluoride-co-trifluoroethylene)", "P(VDF-TrFE)"),
        ("polystyrene-b-poly(ethylene oxide)", "PS-b-PEO"),
        ("sulfonated poly(ether ether ketone)s", "SPEEKs"),
        ("(3-aminopropyl)triethoxysilane", "APTES"),
        ("N, N-dimethylacetamide", "DMAc"),
        ("4,4'-oxydianiline", "ODA"),
        ("1,2-bis(diphenylphosphino)ethane", "DPPE"),
        ("multi-walled carbon nanotubes", "MWCNTs"),
        ("degree of sulfonation", "DS"),
        ("sulfonation degree", "DS"),
        ("polyimide", "PI-2"),
    ],
)
def test_the_long_form_is_the_whole_name_and_no_more(long, short):
    assert pairs(f"We measured the porous {long} ({short}) twice.") == [(short, long)]


@pytest.mark.parametrize(
    "text",
    [
        "Films of polyaniline(PANI) were cast.",
        "Films of polyaniline [PANI] were cast.",
        "Films of polyaniline (PANI, 50 kDa) were cast.",
        "Films of polyaniline (hereafter PANI) were cast.",
        "Films of PANI (polyaniline) were cast.",
        "Films (made of polyaniline (PANI)) were cast.",
    ],
)
def test_ways_to_write_a_definition(text):
    assert pairs(text) == [("PANI", "polyaniline")]


@pytest.mark.parametrize(
    "text",
    [
        "The maximum pressure attained (12 MPa) was low.",
        "Copper oxide hydrate and Cu(OH)2 formed.",
        "The methyl methacrylate gave poly(MMA) quickly.",
        "It contained iron in its (III) state.",
        "We used poly styrene. It was compared (PS) later.",
        "Polystyrene (PMMA) was not defined.",
        "An unclosed polystyrene (PS",
    ],
)
def test_brackets_that_define_nothing(text):
    assert pairs(text) == []


def test_a_long_form_does_not_start_inside_an_earlier_bracket():
    found = pairs("Both silacyclobutane (SCB) and dideuterio silacyclobutane (SCBD) react.")
    assert found[0] == ("SCB", "silacyclobutane")
    assert not [long for _, long in found if long.startswith("(")]


@given(st.lists(st.sampled_from([*"()[]{} ,.-/\nİ4", "poly", "PVA", "vinyl", "alcohol", " (PVA)", "N, "])).map("".join))
def test_offsets_point_at_both_forms(text):
    for found in find_abbreviations(text):
        assert text[found.short_start : found.short_end] == found.short != ""
        assert text[found.long_start : found.long_end] == found.long != ""
