import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.quantities import find_quantities
from annotation.quantities.units import readings


def numbers(text):
    return [tuple(measure.number for measure in quantity.measures) for quantity in find_quantities(text)]


@pytest.mark.parametrize("sign", "-−–—‒‐‑﹣－")
def test_every_spelling_of_minus(sign):
    assert numbers(f"a Tg of {sign}95 °C") == [(-95,)]
    assert numbers(f"is 2 × 10{sign}4 S/cm") == [(2e-4,)]
    assert numbers(f"from {sign}60 to {sign}20 °C") == [(-60, -20)]


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("+35 mV", 35),
        ("of - 45 ° C", -45),
        ("of − 45 °C", -45),
        ("reached − 45 °C", -45),
        ("minus 20 °C", -20),
        ("Tg=-12 °C", -12),
        ("(−5.3 eV)", -5.3),
        ("$-$5.3 eV", -5.3),
        (".5 GPa", 0.5),
        ("of -.5 V", -0.5),
        ("1,250,000 g/mol", 1_250_000),
        ("1,250.5 MPa", 1250.5),
        ("1\u2009090\u202f000 g/mol", 1_090_000),
        ("12'000 g/mol", 12000),
        ("12 , 000 g / mol", 12000),
        ("$12{,}000$ g/mol", 12000),
        (r"$12\,000$ g/mol", 12000),
        ("2,5 MPa", 2.5),
        ("0,125 S/cm", 0.125),
        ("3.5 million g/mol", 3.5e6),
        ("40 thousand", 40000),
        ("one million", 1e6),
        ("half a million", 5e5),
        ("two hundred thousand", 2e5),
        ("1.2 billion", 1.2e9),
        ("1.2 × 10^{-3} S/cm", 1.2e-3),
        ("1.2×10⁻³ S/cm", 1.2e-3),
        ("1.2 x 10^-3 S/cm", 1.2e-3),
        ("1.2 X 10^(-3) S/cm", 1.2e-3),
        ("1.2*10**-3 S/cm", 1.2e-3),
        ("1.2·10−3 S/cm", 1.2e-3),
        ("1.2 ∙ 10^{−3} S/cm", 1.2e-3),
        ("1.2 x 10(-3) S/cm", 1.2e-3),
        ("1.2 x 10(5) g/mol", 1.2e5),
        ("1.2 × 10 -3 S/cm", 1.2e-3),
        ("1.2 × 10 − 3 S/cm", 1.2e-3),
        ("1.2 x 10 ^ { - 3 } S / cm", 1.2e-3),
        ("1.2 10^{-3} S/cm", 1.2e-3),
        ("1.2 10-3 S/cm", 1.2e-3),
        ("1.2.10^{-3} S/cm", 1.2e-3),
        ("1.2 × 105 g/mol", 1.2e5),
        ("1.2 × 10 5 g/mol", 1.2e5),
        ("1.2 × 1012 Ω", 1.2e12),
        ("1.2e-3 S/cm", 1.2e-3),
        ("1.2E+05 Pa", 1.2e5),
        ("1.2E−3 S/cm", 1.2e-3),
        ("1.2 E-3 S/cm", 1.2e-3),
        ("1.2 × 10<sup>−3</sup> S/cm", 1.2e-3),
        (r"$1.2\times10^{-3}$ S/cm", 1.2e-3),
        (r"1.2 $\times$ 10$^{-3}$ S/cm", 1.2e-3),
        (r"$1.2 \cdot 10^5$~Pa", 1.2e5),
        (r"$1.2\,\times\,10^{5}\,\mathrm{Pa}$", 1.2e5),
        ("10⁴ Pa", 1e4),
        ("10−4 S/cm", 1e-4),
        ("10(-4) S/cm", 1e-4),
        ("10^{-4.5} S/cm", 10**-4.5),
        ("on the order of 104 S/m", 1e4),
        ("104 S/m", 104),
        ("1.9 eV", 1.9),
    ],
)
def test_single_numbers(text, number):
    assert numbers(text) == [(pytest.approx(number),)]


@pytest.mark.parametrize(
    ("text", "number", "uncertainty"),
    [
        ("5.2 ± 0.3 MPa", 5.2, 0.3),
        ("5.2 +/- 0.3 MPa", 5.2, 0.3),
        ("5.2 +/  0.3 MPa", 5.2, 0.3),
        ("5.2+-0.3 MPa", 5.2, 0.3),
        (r"$5.2 \pm 0.3$ MPa", 5.2, 0.3),
        ("5.2 MPa ± 0.3 MPa", 5.2, 0.3),
        ("5.2 (±0.3) MPa", 5.2, 0.3),
        ("5.2 MPa (± 0.3 MPa)", 5.2, 0.3),
        ("(5.2 ± 0.3) MPa", 5.2, 0.3),
        ("5.23(4) eV", 5.23, 0.04),
        ("(5.2 ± 0.3) × 10^{-4} S/cm", 5.2e-4, 3e-5),
        ("5.2 ± 0.3 × 10^{-4} S/cm", 5.2e-4, 3e-5),
        ("5.2 (± 0.3) × 10^{-4} S/cm", 5.2e-4, 3e-5),
        ("5.2 × 10^{-4} ± 3 × 10^{-5} S/cm", 5.2e-4, 3e-5),
        ("5.2 × 10^{4} ± 300 g/mol", 52000, 300),
        ("5.2 × 10^{-4} ± 0.00003 S/cm", 5.2e-4, 3e-5),
        ("(5.2 ± 0.3)e-4 S/cm", 5.2e-4, 3e-5),
        ("−32.5 ± 1.2 mV", -32.5, 1.2),
    ],
)
def test_errors(text, number, uncertainty):
    ((measure,),) = [quantity.measures for quantity in find_quantities(text)]
    assert (measure.number, measure.uncertainty) == (number, uncertainty)
    assert text[measure.start : measure.end] == text.strip("$") or "$" in text
    assert measure.unit


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("98–121 MPa", [(98, 121)]),
        ("98 - 121 MPa", [(98, 121)]),
        ("98 -121 MPa", [(98, 121)]),
        ("98~121 MPa", [(98, 121)]),
        ("98--121 MPa", [(98, 121)]),
        ("98 MPa to 121 MPa", [(98, 121)]),
        ("10–20 nm", [(10, 20)]),
        ("−60–−20 °C", [(-60, -20)]),
        ("-60--20 °C", [(-60, -20)]),
        ("-60 - -20 °C", [(-60, -20)]),
        ("−60–20 °C", [(-60, 20)]),
        ("between 56 and 65 °C", [(56, 65)]),
        ("between about 56 and 65 °C", [(56, 65)]),
        ("in the range of 56 and 65 °C", [(56, 65)]),
        ("2.3–3.5 × 10^{4} g/mol", [(23000, 35000)]),
        ("(2.3–3.5) × 10^{-4} S/cm", [(2.3e-4, 3.5e-4)]),
        ("500 to 1.2 × 10^{4} g/mol", [(500, 12000)]),
        ("10^{-6}–10^{-4} S/cm", [(1e-6, 1e-4)]),
        ("10-6-10-4 S/cm", [(1e-6, 1e-4)]),
        ("10^{5-6} g/mol", [(1e5, 1e6)]),
        ("3–5 million", [(3e6, 5e6)]),
        ("56 and 65 °C", [(56,), (65,)]),
        ("1.2, 3.4, and 5.6 × 10^{-3} S/cm", [(1.2e-3,), (3.4e-3,), (5.6e-3,)]),
        ("(1.2, 3.4 and 5.6) × 10^{-3} S/cm", [(1.2e-3,), (3.4e-3,), (5.6e-3,)]),
        ("0.02 and 3 × 10^{-3} S/cm", [(0.02,), (3e-3,)]),
        ("100, 105, 110 °C", [(100,), (105,), (110,)]),
        ("120, 050 and 7", [(120050,), (7,)]),
        ("5–7 and 9–12 MPa", [(5, 7), (9, 12)]),
        ("−5.3/−3.6 eV", [(-5.3,), (-3.6,)]),
        ("from 1.9 to 1.8 to 1.7 eV", [(1.9,), (1.8,), (1.7,)]),
    ],
)
def test_ranges_and_lists(text, expected):
    assert numbers(text) == expected
    assert len({quantity.unit for quantity in find_quantities(text)}) == 1


@pytest.mark.parametrize(
    ("text", "qualifier"),
    [
        ("was 5 MPa", None),
        ("ca. 5 MPa", "about"),
        ("≈5 MPa", "about"),
        (r"$\sim$5 MPa", "about"),
        ("on the order of 10^{-3}", "about"),
        ("> 5 MPa", "above"),
        ("> = 5 MPa", "above"),
        (r"$\geq 5$ MPa", "above"),
        ("in excess of 5 MPa", "above"),
        ("no less than 5 MPa", "above"),
        ("5 MPa or more.", "above"),
        ("≤5 MPa", "below"),
        ("less than about 5 MPa", "below"),
        ("did not exceed 5 MPa", "below"),
        ("up to ~5 MPa", "up to"),
        ("as high as 5 MPa", "up to"),
    ],
)
def test_qualifiers(text, qualifier):
    assert [quantity.qualifier for quantity in find_quantities(text)] == [qualifier]


@pytest.mark.parametrize(
    "text",
    ["P3HT", "PIM-1", "CO_{2}", "H2O", "6FDA", "1,4-butanediol", "2D", "nylon-6,6", "T_{5%}", "Fe^{3+}", "4,4'-oxy"],
)
def test_digits_in_names_are_not_quantities(text):
    assert find_quantities(f"with {text} films") == []


@pytest.mark.parametrize(
    ("text", "unit"),
    [
        ("5 V in air", "V"),
        ("5 K at most", "K"),
        ("5 MPa as shown", "MPa"),
        ("5 g of salt", "g"),
        ("5 °C/min under", "°C/min"),
        ("5% N2", "%"),
        ("5 MPa (Fig. 2)", "MPa"),
        ("5 eV M_{n}", "eV"),
        ("5 has", ""),
        ("5 samples", ""),
        ("5 mV/pH", "mV/pH"),
        ("5 S cm-1.", "S cm-1"),
        ("5 mA cm-2 A new", "mA cm-2"),
        ("5 nm-thick", "nm"),
        ("5-nm film", "nm"),
    ],
)
def test_where_a_unit_ends(text, unit):
    assert find_quantities(text)[0].unit == unit


@pytest.mark.parametrize(
    "unit",
    ["wt%", "wt %", "wt.%", "wt . %", "wt.-%", "% w/w", "% (w/w)", "% by weight", "mol%", "vol. %", "phr", "at.%"],
)
def test_amounts(unit):
    (quantity,) = find_quantities(f"with 5 {unit} clay")
    assert quantity.is_amount
    assert quantity.end == len(f"with 5 {unit}")


@pytest.mark.parametrize("text", ["5%", "5", "5 MPa"])
def test_other_quantities_are_not_amounts(text):
    assert not find_quantities(text)[0].is_amount


@pytest.mark.parametrize(
    "text", ["70/30", "1:2:1", "1.2.3 MPa", "1e999 Pa", "68 3%", "1.36 3MPa", "250 400 nm", "9" * 40]
)
def test_what_is_not_one_number_has_a_fault(text):
    assert all(quantity.fault for quantity in find_quantities(text))
    assert find_quantities(text)


RAISED = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")
SUPERSCRIPTS = [
    lambda n: f"^{{{n}}}",
    lambda n: f"^{n}",
    lambda n: str(n).translate(RAISED),
    lambda n: str(n).replace("-", "−"),
    lambda n: f"$^{{{n}}}$",
]
UNITS = [
    (("S", 1), ("cm", -1)),
    (("mA", 1), ("h", 1), ("g", -1)),
    (("L", 1), ("m", -2), ("h", -1), ("bar", -1)),
    (("cm", 2), ("V", -1), ("s", -1)),
    (("kJ", 1), ("mol", -1)),
    (("MPa", 1),),
]


@given(
    digits=st.integers(1, 99_999_999),
    decimals=st.integers(0, 4),
    error=st.none() | st.integers(1, 99),
    power=st.none() | st.integers(-20, 20).filter(bool),
    sign=st.sampled_from(["", "-", "−", "–", "+"]),
    separator=st.sampled_from(["", ",", " ", "\u2009"]),
    times=st.sampled_from([" × ", "x", "·", r" $\times$ "]),
    raised=st.sampled_from(SUPERSCRIPTS),
    unit=st.sampled_from(UNITS),
    joiner=st.sampled_from([" ", "·", "*"]),
)
def test_a_formatted_quantity_reads_back(digits, decimals, error, power, sign, separator, times, raised, unit, joiner):
    mantissa = f"{digits / 10**decimals:,.{decimals}f}"
    written = sign + mantissa.replace(",", separator)
    if error:
        written = f"({written} ± {error})"
    if power:
        written += f"{times}10{raised(power)}"
    written += " " + joiner.join(name + (raised(exponent) if exponent != 1 else "") for name, exponent in unit)
    text = f"It was {written}, as expected."
    (quantity,) = find_quantities(text)
    (measure,) = quantity.measures
    assert measure.number == float(f"{'-' if sign not in '+' else ''}{mantissa.replace(',', '')}e{power or 0}")
    assert measure.uncertainty == (error and float(f"{error}e{power or 0}"))
    assert readings(measure.unit)[0] == unit
    assert text[quantity.start : quantity.end] == written.rstrip("$")


PIECES = [*"0123456789 .,-−+±×x^{}_$\\()/%°~eEmKS⁻³:", "10", " to ", " and ", "cm", "\\times", " million", "wt", "\n"]


@given(st.text() | st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_any_text_gives_ordered_quantities_inside_it(text):
    edge = 0
    for quantity in find_quantities(text):
        assert edge <= quantity.start < quantity.end <= len(text)
        edge = quantity.end
