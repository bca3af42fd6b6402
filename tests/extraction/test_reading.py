import pytest


@pytest.fixture
def record(extract):
    def one(name, value):
        (found,) = extract(f"«P PS» has a «N {name}» of «V {value}».")
        return found

    return one


@pytest.mark.parametrize(
    ("name", "written", "value", "unit"),
    [
        *[
            ("Tg", f"100{unit}", 100, "degC")
            for unit in ("°C", " ° C", " ℃", " ºC", " oC", " C", "°", " degrees Celsius")
        ],
        *[("Tg", f"100{unit}", 100, "degC") for unit in (r"$^\circ$C", r"$^{\circ}$C", " ^{o}C", " deg. C", " ^{0}C")],
        ("Tg", "373.15 K", 100, "degC"),
        ("Tg", "212 °F", 100, "degC"),
        ("Mw", "48 kDa", 48000, "g/mol"),
        ("Mw", "1.2 MDa", 1.2e6, "g/mol"),
        ("Mw", "48 kg mol−1", 48000, "g/mol"),
        ("Mw", "106 g/mol", 1e6, "g/mol"),
        ("Mw", "106 kDa", 106000, "g/mol"),
        ("Tg", r"\SI{-60}{\celsius}", -60, "degC"),
        ("Mw", "48K", 48000, "g/mol"),
        ("Mw", "48k", 48000, "g/mol"),
        ("Mw", "48,000", 48000, "g/mol"),
        ("Mw", "48 000 gmol-1", 48000, "g/mol"),
        ("Young's modulus", "2.1 GPa", 2100, "MPa"),
        ("tensile strength", "45 N/mm2", 45, "MPa"),
        ("tensile strength", "45 Mpa", 45, "MPa"),
        ("tensile strength", "1000 psi", 6.894757293168, "MPa"),
        ("viscosity", "350 mPa·s", 0.35, "Pa*s"),
        ("viscosity", "350 mPa s", 0.35, "Pa*s"),
        ("viscosity", "350 mPa.s", 0.35, "Pa*s"),
        ("viscosity", "350 cP", 0.35, "Pa*s"),
        ("inherent viscosity", "0.85 dl g-1", 0.85, "dL/g"),
        ("intrinsic viscosity", "85 mL/g", 0.85, "dL/g"),
        *[
            ("ionic conductivity", f"2 {unit}", 0.002, "S/cm")
            for unit in ("mS·cm⁻¹", "mS cm–1", "mScm-1", "mS / cm", "ms/cm")
        ],
        *[
            ("ionic conductivity", f"2 {unit}", 0.002, "S/cm")
            for unit in ("mS.cm-1", "mS cm(-1)", "mS cm -1", "mS per cm")
        ],
        ("electrical conductivity", "2 (Ω cm)^{-1}", 2, "S/cm"),
        ("electrical conductivity", "2 Ω−1 cm−1", 2, "S/cm"),
        ("electrical conductivity", "200 S/m", 2, "S/cm"),
        ("electrical conductivity", "2 S cm", 2, "S/cm"),
        ("methanol permeability", "10-12 cm2/s", 1e-12, "cm**2/s"),
        *[
            ("thermal conductivity", f"2 {unit}", 2, "W/m/K")
            for unit in ("W/mK", "W/(m·K)", "Wm-1K-1", "W/m-K", "W/m °C")
        ],
        *[
            ("thermal conductivity", f"2 {unit}", 2, "W/m/K")
            for unit in ("W (m K)^{-1}", "W/(mK)", "W mK^{-1}", "W/m.K")
        ],
        ("thermal conductivity", "25 mW m⁻¹ K⁻¹", 0.025, "W/m/K"),
        *[
            ("capacity", f"150 {unit}", 150, "mA*h/g")
            for unit in ("mA h g-1", "mAh/g", "mAhg−1", "mA·h·g^{-1}", "Ah/kg")
        ],
        *[("water flux", f"42 {unit}", 42, "L/m**2/h") for unit in ("L/m2 h", "L/m2h", "LMH", "L/(m²·h)", "l/m2/hr")],
        *[("water flux", f"42 {unit}", 42, "L/m**2/h") for unit in ("L m−2 h−1", "L M^{-2} H^{-1}", "L / ( m 2 h )")],
        *[
            ("hole mobility", f"2 {unit}", 2, "cm**2/V/s")
            for unit in ("cm2/Vs", "cm2/V·s", "cm 2 V -1 s -1", "cm$^2$/Vs")
        ],
        ("hole mobility", r"2 $\mathrm{cm^2\,V^{-1}\,s^{-1}}$", 2, "cm**2/V/s"),
        *[
            ("sheet resistance", f"80 {unit}", 80, "ohm/sq")
            for unit in ("Ω/sq", "Ω sq−1", "Ω/□", "ohms per square", "Ω □^{-1}")
        ],
        ("sheet resistance", "1.2 kΩ/sq", 1200, "ohm/sq"),
        ("resistivity", "5 MΩ·cm", 5e6, "ohm*cm"),
        ("resistivity", "5 ohm-cm", 5, "ohm*cm"),
        ("resistivity", "5 Ωm", 500, "ohm*cm"),
        *[("IEC", f"1.8 {unit}", 1.8, "meq/g") for unit in ("meq/g", "mequiv. g-1", "mmol g−1", "meq. g^{-1}")],
        ("CO2 permeability", "120 barrers", 120, "Barrer"),
        ("CO_{2} permeability", "1 × 10^{-8} cm^{3}(STP) cm/(cm^{2} s cmHg)", 99.953, "Barrer"),
        ("CO₂ permeance", "900 GPU", 900, "GPU"),
        ("CO2 permeance", "3.348 × 10−7 mol m−2 s−1 Pa−1", 1000, "GPU"),
        ("FF", "0.72", 72, "percent"),
        ("crystallinity", "45 wt%", 45, "percent"),
        ("PCE", "9 per cent", 9, "percent"),
        ("PCE", r"9\%", 9, "percent"),
        ("contact angle", "112 degrees", 112, "degree"),
        ("band gap", "850 meV", 0.85, "eV"),
        ("activation energy", "10 kcal/mol", 41.84, "kJ/mol"),
        ("density", "1250 kg m-3", 1.25, "g/cm**3"),
        ("density", "1.25 g/cc", 1.25, "g/cm**3"),
        ("energy density", "32 W h kg−1", 32, "W*h/kg"),
        ("pore size", "2 mu m", 2000, "nm"),
        ("sensitivity", "52 mu A mM(-1) cm(-2)", 52, "uA/mM/cm**2"),
        ("capacity", "150 mA center dot h center dot g(-1)", 150, "mA*h/g"),
        ("sheet resistance", "80 Omega/sq", 80, "ohm/sq"),
        ("pore size", "8 Å", 0.8, "nm"),
        ("pore size", r"2 $\mu$m", 2000, "nm"),
        ("luminance", "1200 cd m–2", 1200, "cd/m**2"),
        ("sensitivity", "3.2 kPa−1", 3.2, "1/kPa"),
        ("CTE", "45 × 10^{-6} /°C", 45, "ppm/K"),
        ("CTE", "45 ppm/°C", 45, "ppm/K"),
        ("fracture toughness", "1.5 MPa m^{1/2}", 1.5, "MPa*m**0.5"),
        ("filler threshold", "3 phr", 3, "phr"),
        ("gel content", "85 wt.%", 85, "wt%"),
        ("softening point", "350 K", 350, "K"),
        ("specific heat", "1.3 J/g K", 1.3, "J/g/K"),
        ("nonlinear susceptibility", "5e-9 esu", 5e-9, "esu"),
    ],
)
def test_units(record, name, written, value, unit):
    found = record(name, written)
    assert (found.value, found.unit) == (pytest.approx(value, rel=1e-4), unit)
    assert found.flag is None


@pytest.mark.parametrize(
    ("name", "written", "value", "uncertainty"),
    [
        ("Tg", "378.15 ± 2 K", 105, 2),
        ("Tg", "212 ± 9 °F", 100, 5),
        ("Tg", "105 °C ± 2 K", 105, 2),
        ("modulus", "2.1 ± 0.2 GPa", 2100, 200),
        ("modulus", "2.1 GPa ± 50 MPa", 2100, 50),
        ("modulus", "200 MPa ± 5%", 200, 10),
        ("elongation", "200 ± 5%", 200, 5),
    ],
)
def test_errors_are_scaled_and_never_offset(record, name, written, value, uncertainty):
    found = record(name, written)
    assert (found.value, found.uncertainty) == (value, uncertainty)


@pytest.mark.parametrize(
    ("name", "written", "low", "high"),
    [
        ("Tg", "300–350 K", 26.85, 76.85),
        ("modulus", "800 MPa to 1.2 GPa", 800, 1200),
        ("HOMO", "-5.2 to -5.6 eV", -5.6, -5.2),
        ("ionic conductivity", "10-15 mS/cm", 0.01, 0.015),
        ("crystallinity", "10-15%", 10, 15),
    ],
)
def test_ranges_keep_their_ends(record, name, written, low, high):
    found = record(name, written)
    assert (found.value, found.low, found.high) == (None, low, high)


@pytest.mark.parametrize(
    ("name", "written", "standard"),
    [
        ("conductivity", "5 S/cm", "electrical conductivity"),
        ("conductivity", "0.5 W/m K", "thermal conductivity"),
        ("power density", "500 mW cm-2", "areal power density"),
        ("maximum power density", "5 kW/kg", "gravimetric power density"),
        ("energy density", "12 J/cm3", "volumetric energy density"),
        ("viscosity", "0.5 dL/g", "inherent viscosity"),
        ("glass-transition temperatures", "100 °C", "glass transition temperature"),
        ("degrees of crystallinity", "40%", "crystallinity"),
        ("T g", "100 °C", "glass transition temperature"),
        ("$T_\\mathrm{g}$", "100 °C", "glass transition temperature"),
        ("Young’s moduli", "1 GPa", "Young's modulus"),
        ("refractive indices", "1.6", "refractive index"),
        ("room-temperature ionic conductivity", "1 mS/cm", "ionic conductivity"),
        ("M_{w}/M_{n}", "1.2", "polydispersity index"),
        ("V OC", "0.8 V", "open-circuit voltage"),
        ("E_{b}", "300%", "E_{b}"),
        ("crosslink density", "0.04 mol/cm3", "crosslink density"),
        ("bulk modulus", "5 MPa", "bulk modulus"),
        ("plateau modulus", "5 MPa", "plateau modulus"),
    ],
)
def test_standard_names(record, name, written, standard):
    found = record(name, written)
    assert (found.property, found.property_text, found.flag) == (standard, name, None)


def test_the_abstract_settles_homonyms_of_one_dimension(extract):
    (found,) = extract("A proton exchange membrane of «P SPEEK» has a «N conductivity» of «V 0.1 S/cm».")
    assert found.property == "proton conductivity"


def test_the_abstracts_own_symbol_beats_the_table(extract):
    (found,) = extract("The «N curing temperature» («N Tc») of «P epoxy» was studied. «N Tc» was «V 150 °C».")
    assert (found.property, found.property_text) == ("curing temperature", "Tc")


@pytest.mark.parametrize(
    ("name", "written", "reason"),
    [
        ("tensile strength", "several hundred MPa", "no number"),
        ("tensile strength", "45 zorks", "zorks is not known"),
        ("tensile strength", "45", "no unit"),
        ("Tg", "1.0.5 °C", "malformed"),
        ("electrical conductivity", "10-12 S/cm", "range or a power"),
        ("resistivity", "1016 Ω cm", "lost its superscript"),
        ("Tg", "below room temperature", "no number"),
        ("selectivity", "3:2", "ratio"),
        ("sensitivity", "59 mV/pH", "not known"),
    ],
)
def test_what_cannot_be_read_is_kept_as_text(record, name, written, reason):
    found = record(name, written)
    assert (found.value, found.low, found.high, found.unit, found.value_text) == (None, None, None, None, written)
    assert reason in found.flag


@pytest.mark.parametrize(("name", "written"), [("Tg", "1500 °C"), ("PCE", "85%"), ("tensile strength", "45 GPa")])
def test_implausible_values_are_flagged_and_doubted(record, name, written):
    found = record(name, written)
    assert found.value is not None
    assert found.flag.startswith("implausible")
    assert found.confidence < 0.5


def test_a_unit_of_another_dimension_is_not_converted(record):
    found = record("water flux", "3 mol m-2 s-1")
    assert (found.value, found.unit) == (3, "mol/m**2/s")
    assert "does not convert" in found.flag


@pytest.mark.parametrize(
    ("name", "written", "numbers", "unit"),
    [
        ("molecular weight", "10(6) g/mol", [1e6], "g/mol"),
        ("conductivity", "10 (-4) S/cm", [1e-4], "S/cm"),
        ("storage modulus", "10(3)-10(4) Pa", [0.001, 0.01], "MPa"),
        ("fracture toughness", "0.6 MPa m(1/2)", [0.6], "MPa*m**0.5"),
        ("Tg", "215 A degrees C", [215], "degC"),
        ("Tg", "100(2) degrees C", [100], "degC"),
        ("resistivity", "4.5 M Omega cm", [4.5e6], "ohm*cm"),
        ("resistivity", "12 m Omega center dot cm", [0.012], "ohm*cm"),
        ("sheet resistance", "7.6 k Omega/sq", [7600], "ohm/sq"),
        ("pore size", "500 nm-2 mu m", [500, 2000], "nm"),
        ("modulus", "10 kPa-1 MPa", [0.01, 1], "MPa"),
        ("pore size", "80 200 mu m", [], None),
        ("hydraulic permeability", "229 L M-2 H-1 bar-1", [229], "L/m**2/h/bar"),
    ],
)
def test_spellings_of_exports(record, name, written, numbers, unit):
    found = record(name, written)
    assert [number for number in (found.value, found.low, found.high) if number is not None] == numbers
    assert found.unit == unit


def test_a_word_outside_the_span_tells_another_property(extract):
    (found,) = extract("«P PDMS» has a charge «N density» of «V 18 C/g».")
    assert (found.property, found.value, found.flag) == ("charge density", 18, None)
