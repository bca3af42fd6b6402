# ruff: noqa: E501

import pytest


def summary(records):
    return "; ".join(
        f"{r.material} {r.property_text} " + (f"{r.low:g}..{r.high:g}" if r.low is not None else f"{r.value:g}")
        for r in records
    )


def cases(table):
    """Each case is a marked text, then a line that opens with "=" and holds its records."""
    lines = [line.strip() for line in table.strip().splitlines()]
    return pytest.mark.parametrize(
        ("marked", "expected"), [(a, b[1:].strip()) for a, b in zip(lines[::2], lines[1::2], strict=True)]
    )


@cases("""
    «P PS», «P PMMA» and «P PC» have «N Tg» values of «V 100», «V 105» and «V 147 °C», respectively.
    = PS Tg 100; PMMA Tg 105; PC Tg 147
    «N Tg» values of «V 100 and 105 °C» were found for «P PS» and «P PMMA», respectively.
    = PS Tg 100; PMMA Tg 105
    «P PS» and «P PMMA» have, respectively, a «N Tg» of «V 100 °C» and «V 105 °C».
    = PS Tg 100; PMMA Tg 105
    «P PS» and «P PMMA» have a «N Tg» of «V 100 °C» and a «N Tg» of «V 105 °C», respectively.
    = PS Tg 100; PMMA Tg 105
    Values of «V 60» and «V 170 °C» were found for the «N Tg» and «N Tm» of «P PLLA», respectively.
    = PLLA Tg 60; PLLA Tm 170
    «V 60 °C» and «V 170 °C» are, respectively, the «N Tg» and the «N Tm» of «P PLLA».
    = PLLA Tg 60; PLLA Tm 170
    The «N tensile strength», «N modulus» and «N elongation» of «P PET» were «V 55 MPa», «V 2 GPa» and «V 70%», respectively.
    = PET tensile strength 55; PET modulus 2000; PET elongation 70
    The «N Tg» and «N Tm» of «P PLA» and «P PET» are «V 60 and 170 °C» and «V 75 and 255 °C», respectively.
    = PLA Tg 60; PLA Tm 170; PET Tg 75; PET Tm 255
    The «N Tg» and «N Tm» of «P PLA» and «P PET» are «V 60 and 75 °C» and «V 170 and 255 °C», respectively.
    = PLA Tg 60; PET Tg 75; PLA Tm 170; PET Tm 255
    «P PLA» and «P PET» show «N Tg» of «V 60 and 75 °C» and «N moduli» of «V 3 and 2 GPa», respectively.
    = PLA Tg 60; PET Tg 75; PLA moduli 3000; PET moduli 2000
    «P P1» and «P P2» reach «N PCEs» of «V 7%» («N FF» = «V 60%») and «V 8%» («N FF» = «V 65%»).
    = P1 PCEs 7; P1 FF 60; P2 PCEs 8; P2 FF 65
    «P P1», «P P2» and «P P3» were made. The «N band gaps» are «V 1.5, 1.6 and 1.8 eV».
    = P1 band gaps 1.5; P2 band gaps 1.6; P3 band gaps 1.8
    «P P1» and «P P2» were made. Their «N band gaps» are «V 1.5 and 1.8 eV», respectively.
    = P1 band gaps 1.5; P2 band gaps 1.8
    The «N PDI» and «N Mn» of «P PS» were «V 1.2» and «V 30 kDa», respectively.
    = PS PDI 1.2; PS Mn 30000
    The «N Mn» and «N Tg» of «P PS» were «V 30,000» and «V 100 °C», respectively.
    = PS Mn 30000; PS Tg 100
    The «N Mn» and «N PDI» of «P PS» were «V 3.0 × 10^{4} g/mol» and «V 1.2», respectively.
    = PS Mn 30000; PS PDI 1.2
    The «N PDI» and «N Mn» of «P PS» were «V 1.2» and «V 3.0 × 10^{4} g/mol», respectively.
    = PS PDI 1.2; PS Mn 30000
    The «N Tg» of «P polystyrene» («P PS») and «P polycarbonate» («P PC») are «V 100 and 147 °C».
    = polystyrene Tg 100; polycarbonate Tg 147
    The «N HOMO»/«N LUMO» levels of «P PM6» are «V −5.5/−3.6 eV».
    = PM6 HOMO -5.5; PM6 LUMO -3.6
    The «N Tg» is «V 100» for «P PS», «V 105» for «P PMMA» and «V 147 °C» for «P PC».
    = PS Tg 100; PMMA Tg 105; PC Tg 147
    The «N Tg» values are «V 100 °C» («P PS») and «V 105 °C» («P PMMA»).
    = PS Tg 100; PMMA Tg 105
    The «N Tg» follows the order «P PC» («V 147 °C») > «P PMMA» («V 105 °C») > «P PS» («V 100 °C»).
    = PC Tg 147; PMMA Tg 105; PS Tg 100
    «P PLA» and «P PET» have «N Tg» between «V 60 and 75 °C», respectively.
    = PLA Tg 60; PET Tg 75
    «P PVA» with «O glycerol» and «O sorbitol» has a «N Tg» of «V 30 and 45 °C», respectively.
    = PVA Tg 30; PVA Tg 45
    The «N H2/CO selectivity» and «N H2 permeance» of «P PBI» were «V 42» and «V 1.2 × 10^{2} GPU», respectively.
    = PBI H2/CO selectivity 42; PBI H2 permeance 120
    The «N Hill coefficient» and «N binding constant» of «P PAA» were «V 2.1 and 3.5 x 10(4) M-1», respectively.
    = PAA Hill coefficient 2.1; PAA binding constant 35000
    The «N Mw» and «N Td» of «P PVK» were «V 1.5-5.7 × 10^{4}» and «V 356-399 °C», respectively.
    = PVK Mw 15000..57000; PVK Td 356..399
    The «N strength» and «N modulus» of «P PLA» rose from «V 50 MPa» and «V 2.5 GPa» to «V 70 MPa» and «V 4.1 GPa».
    = PLA strength 50; PLA modulus 2500; PLA strength 70; PLA modulus 4100
    «P PA6» with «A 30 wt%» «O glass» and neat «P PA66» have «N tensile strengths» of «V 170» and «V 80 MPa», respectively.
    = PA6 tensile strengths 170; PA66 tensile strengths 80
""")
def test_lists(extract, marked, expected):
    assert summary(extract(marked)) == expected


@cases("""
    «P PET» offers «V 55 MPa» «N tensile strength», «V 70 MPa» «N flexural strength» and «V 80 MPa» «N compressive strength».
    = PET tensile strength 55; PET flexural strength 70; PET compressive strength 80
    «P PET» reached «V 55 MPa» in «N tensile strength» and «V 70 MPa» in «N flexural strength».
    = PET tensile strength 55; PET flexural strength 70
    At «V 105 °C», the «N glass transition temperature» of «P PMMA» is high.
    = PMMA glass transition temperature 105
    With «V 92%» «N transmittance», «P PMMA» suits windows.
    = PMMA transmittance 92
    «P PET» has a «N tensile strength» of «V 55 MPa» and «V 70%» «N elongation».
    = PET tensile strength 55; PET elongation 70
    «P PET» has a high «N tensile strength» and a low «N Tg», reaching «V 55 MPa».
    = PET tensile strength 55
    The «N Tg» of «P PET», whose «N modulus» is high, is «V 75 °C».
    = PET Tg 75
    The «N modulus» and «N Tg» of «P PET» are «V 75 °C» and «V 2 GPa».
    = PET Tg 75; PET modulus 2000
    The «N band gap» of «P P3HT», estimated from the «N absorption edge», is «V 1.9 eV».
    = P3HT band gap 1.9
    The «N Tg» of «P PS» («N Mn» = «V 30 kDa») is «V 100 °C».
    = PS Mn 30000; PS Tg 100
    The «N Tg» of «P PET» («N Tm» = «V 255 °C») is «V 75 °C».
    = PET Tm 255; PET Tg 75
    The «N tensile strength» of «P PET» was measured. It reached «V 55 MPa».
    = PET tensile strength 55
    The «N Tg» of «P PET» was measured on films «V 50 μm» thick.
    =
    «P PE» has a narrow distribution («V 1.9» < «N Mw/Mn» < «V 2.9»).
    = PE Mw/Mn 1.9..2.9
    «P PA66» has a «N Tm» of «V 260 °C» («V 533 K»).
    = PA66 Tm 260
    «P PS» has «N Mw»/«N Mn» = «V 1.2».
    = PS Mw/Mn 1.2
    «P PET» «N melts» at «V 255 °C».
    = PET melts 255
    «P PEO» reaches «V 0.5 mS/cm» «N conductivity» («V 30 C»).
    = PEO conductivity 0.0005
    We followed the «N crystallinity» of a diblock («P PEO», «V 1400 g/mol»).
    =
    The «N heat of fusion» of «P PPF» is «V 27.8 kJ/mol».
    = PPF heat of fusion 27.8
""")
def test_names(extract, marked, expected):
    assert summary(extract(marked)) == expected


@cases("""
    Compared with «P Nafion», «P SPEEK» has a «N methanol permeability» of «V 2e-7 cm2/s».
    = SPEEK methanol permeability 2e-07
    Compared with «P Nafion» («V 0.09 S/cm»), «P SPEEK» has a higher «N conductivity» («V 0.12 S/cm»).
    = Nafion conductivity 0.09; SPEEK conductivity 0.12
    «P SPEEK» has a higher «N conductivity» than «P Nafion», reaching «V 0.12 S/cm».
    = SPEEK conductivity 0.12
    «P SPEEK» outperforms «P Nafion» with a «N conductivity» of «V 0.12 S/cm».
    = SPEEK conductivity 0.12
    «P SPEEK» has a higher «N conductivity» than «P Nafion» («V 0.12» vs. «V 0.09 S/cm»).
    = SPEEK conductivity 0.12; Nafion conductivity 0.09
    The «N conductivity» of «P SPEEK» («V 0.12 S/cm») exceeds that of «P Nafion» («V 0.09 S/cm»).
    = SPEEK conductivity 0.12; Nafion conductivity 0.09
    «P PEF» has a «N Tg» of «V 86 °C», compared with «V 75 °C» for «P PET».
    = PEF Tg 86; PET Tg 75
    «P PEF» has a «N Tg» of «V 86 °C» versus «V 75 °C» for commercial «P PET».
    = PEF Tg 86; PET Tg 75
    «P PEF» has a «N Tg» of «V 86 °C», whereas that of «P PET» is only «V 75 °C».
    = PEF Tg 86; PET Tg 75
    «P PEF» has a «N Tg» of «V 86 °C», while «P PET» reaches «V 75 °C».
    = PEF Tg 86; PET Tg 75
    «P PEF» has a «N Tg» of «V 86 °C», «V 11 °C» higher than that of «P PET».
    = PEF Tg 86
    «P PEF» has a «N Tg» of «V 86 °C», higher than the «V 75 °C» of «P PET».
    = PEF Tg 86; PET Tg 75
    Unlike «P PET», which is fossil, «P PEF» has a «N Tg» higher than «V 85 °C».
    = PEF Tg 85
    «P PEF» has a «N Tg» of «V 86 °C», above that of «P PET», and a «N Tm» of «V 215 °C».
    = PEF Tg 86; PEF Tm 215
    «P PEF» has a «N Tg» of «V 86 °C» and a «N Tm» of «V 215 °C», against «V 75» and «V 255 °C» for «P PET».
    = PEF Tg 86; PEF Tm 215; PET Tg 75; PET Tm 255
    «P SPEEK» membranes were cast from «O DMAc». They were compared with «P Nafion». All were dried. The membranes have a «N conductivity» of «V 0.12 S/cm».
    = SPEEK conductivity 0.12
    «P PVDF» membranes were made. «O Silica» was added. Pores formed. Fouling fell. The membranes have a «N porosity» of «V 70%».
    = PVDF porosity 70
    «P PSf» membranes were cast with «P PVP» as an additive. They were dried. The membranes have a «N porosity» of «V 70%».
    = PSf porosity 70
    «P PVDF» membranes and «P PET» fibres were made. Both were dried. The membranes have a «N porosity» of «V 70%».
    = PVDF porosity 70
    «P PVDF» membranes and «P PET» fibres were made. Both were dried. The fibres have a «N modulus» of «V 9 GPa».
    = PET modulus 9000
    «P PEF» has a «N Tg» of «V 86 °C», higher than «P PET» («V 75 °C»). Its «N Tm» is «V 215 °C».
    = PEF Tg 86; PET Tg 75; PEF Tm 215
    «P PLA» was studied first. «P PGA» was then made. It has a «N Tm» of «V 225 °C».
    = PGA Tm 225
    «C Polyimides» were made from «M PMDA» and «M ODA». With «M ODA», the «N Tg» is «V 380 °C».
    = Polyimides Tg 380
    A «N Tg» of «V 100 °C» was measured. The sample was «P PS».
    = PS Tg 100
    The «N surface area» of the «O silica» added to «P PDMS» is «V 200 m2/g».
    = silica surface area 200
    «C Polyamide» membranes have a «N rejection» of «V 98%» for «O NaCl».
    = Polyamide rejection 98
    The «N Tg» is «V 100 °C».
    = None Tg 100
    «P PLA» was softened with «P PPG» with an «N Mw» of «V 425 g/mol».
    = PPG Mw 425
    «P PA66» melts higher than «P PA6», whose «N Tm» is «V 220 °C».
    = PA6 Tm 220
    «P PA66» has a «N Tm» of «V 260 °C» («P PA6»: «V 220 °C»).
    = PA66 Tm 260; PA6 Tm 220
    Relative to the «V 220 °C» «N Tm» of «P PA6», that of «P PA66» is «V 260 °C».
    = PA6 Tm 220; PA66 Tm 260
    «P PA6» and «P PA66» were dried. The former has a «N Tm» of «V 220 °C» and the latter «V 260 °C».
    = PA6 Tm 220; PA66 Tm 260
    «P PEEK» was modified. Sulfonated «P PEEK» has an «N IEC» of «V 1.8 meq/g».
    = Sulfonated PEEK IEC 1.8
    «P PSf» has a «N flux» of «V 3 LMH» for «A 500 mg/L» «O phenol» in the feed.
    = PSf flux 3
    A mix of «A 90%» «P CA» and «A 10%» «P PMMA» reached a «N salt rejection» of «V 92%».
    = CA salt rejection 92
    Films «P of PS» have a «N Tg» of «V 100 °C».
    = PS Tg 100
    «P PU», despite having the same length as «P PUU», had the lowest «N permeability» («V 62 Barrer»).
    = PU permeability 62
""")
def test_materials(extract, marked, expected):
    assert summary(extract(marked)) == expected


@cases("""
    The «N Tg» of «P PLA» increased from «V 55 to 63 °C».
    = PLA Tg 55; PLA Tg 63
    The «N Tg» of «P PLA» fell from «V 63 °C» to «V 55 °C» on ageing.
    = PLA Tg 63; PLA Tg 55
    An increase in the «N Tg» of «P PLA» from «V 55» to «V 63 °C» was seen.
    = PLA Tg 55; PLA Tg 63
    The «N Tg» rose from «V 75 °C» for «P PET» to «V 86 °C» for «P PEF».
    = PET Tg 75; PEF Tg 86
    The «N permittivity» of «P PVDF» fell from «V 9.2» at 1 kHz to «V 6.1» at 1 MHz.
    = PVDF permittivity 9.2; PVDF permittivity 6.1
    The «N zeta potential» of «P PAA» fell from «V 5» at pH 2 to «V −40 mV» at pH 9.
    = PAA zeta potential 5; PAA zeta potential -40
    The «N Tg» of «P PLA» ranged from «V 55 to 63 °C».
    = PLA Tg 55..63
    With increasing chain length, the «N Tg» of «P PLA» varied from «V 55 to 63 °C».
    = PLA Tg 55..63
    «P PLA» shows improved clarity and «N Tg» values from «V 55 to 63 °C».
    = PLA Tg 55..63
    The «N strength» of «P PP» rose by «V 35%» to «V 42 MPa».
    = PP strength 42
    The «N Tg» of «P PLA» rose by «V 8 °C» to «V 63 °C».
    = PLA Tg 63
    The «N Tg» of «P PLA» rose by «V 8 °C», from «V 55 to 63 °C».
    = PLA Tg 55; PLA Tg 63
    The «N Tg» of «P PLA» increased to «V 63 °C».
    = PLA Tg 63
    The «N Tg» of «P PLA» increased up to «V 63 °C».
    = PLA Tg 63
    «P PLA» has an increased «N Tg» of «V 63 °C».
    = PLA Tg 63
    «P PP» has a «N tensile strength» of «V 42 MPa» («V 35%» increase).
    = PP tensile strength 42
    «P PP» has a «N tensile strength» of «V 42 MPa», a «V 35%» improvement.
    = PP tensile strength 42
    «P PP» has an «N elongation» of «V 420%», «V 35%» higher than before.
    = PP elongation 420
    «P PP» keeps a «N modulus» of «V 2 GPa» below its «N Tg».
    = PP modulus 2000
    «P PP» has a «N pressure drop» of «V 45 Pa».
    = PP pressure drop 45
    Adding «M TRIS-A» increased the «N CO2 permeability» of «P PEO» from «V 110 to 800 Barrer».
    = PEO CO2 permeability 110; PEO CO2 permeability 800
    The «N Tg» of «P PS» falls with increasing oil content, from «V 100 to 60 °C».
    = PS Tg 100; PS Tg 60
    «P PI» has a tunable «N refractive index» («V 1.58 < n < 2.03»).
    = PI refractive index 1.58..2.03
    The «N PDI» of «P PMMA» stayed below «V 1.2» up to 90% conversion.
    = PMMA PDI 1.2
""")
def test_ranges_pairs_and_changes(extract, marked, expected):
    assert summary(extract(marked)) == expected


@pytest.mark.parametrize(
    "marked",
    [
        "The «N Tg» of «P PS» dropped by about «V 12 °C».",
        "The «N Tg» of «P PS» was raised by as much as «V 12 K».",
        "The «N Tg» of «P PS» was lowered «V by 10–15 °C».",
        "The «N Tg» of «P PS» increased «V 12 °C».",
        "The «N Tg» of «P PS» is «V 12 °C» higher than that of «P PVC».",
        "The «N Tg» of «P PS» is «V 12 °C higher» than that of «P PVC».",
        "The «N Tg» of «P PS» lies «V 12 °C» above that of «P PVC».",
        "The «N Tg» of «P PS» lies «V 12 °C» below the bulk value.",
        "«P PS» shows a «V 12 °C» increase in «N Tg».",
        "«P PS» shows an increase of «V 12 °C» in «N Tg».",
        "«P PS» shows an increase in «N Tg» of «V 12 °C».",
        "The increase in the «N Tg» of «P PS» was «V 12 °C».",
        "«P PS» shows a «N Tg» shift of «V 12 °C».",
        "«P PS» shows a «N Tg depression» of «V 12 °C».",
        "«P PS» shows a «N ΔTg» of «V 12 °C».",
        "«P PS» has a «V 35%» higher «N elongation at break».",
        "«P PS» has «V 35%» greater «N crystallinity» and «V 20%» less «N porosity».",
        "The «N elongation» and «N crystallinity» of «P PS» grew by «V 35%» and «V 20%», respectively.",
        "The «N elongation» of «P PS» grew by «V 35%» and its «N crystallinity» by «V 20%».",
        "The «N elongation» and «N crystallinity» of «P PS» were «V 35%» and «V 20%» higher.",
        "«P PS» shows «V 35%» and «V 20%» improvements in «N elongation» and «N crystallinity».",
        "«P PS» shows improvements of «V 35%» in «N elongation» and «V 20%» in «N crystallinity».",
        "The «N dielectric constant» of «P PS» rose «V 3-fold».",
        "The «N dielectric constant» of «P PS» is «V 3 times» that of «P PE».",
        "The «N dielectric constant» of «P PS» grew by a factor of «V 3».",
        "The «N conductivity» of «P PS» rose «V 3 orders of magnitude».",
        "The «N PCE» of «P PM6» gained «V 2» percentage points.",
        "The «N tensile strength» of «P PS» was «V 135%» of the original value.",
        "A drop in the «N Tg» of the «P PS» films of «V 20 °C» was seen.",
        "The «N Tg» of «P PS» changed little («V ±2 °C»).",
        "The «N Tg» of «P PS» is «V 120 K» in excess of that of «P PCL».",
        "The «N crystallinity» of «P PS» showed a «V 12%» relative loss.",
        "The «N Tg» of «P PS» and «P PVC» differ by «V 12 °C».",
        "«O Clay» lowers the «N Tg» of «P PS» as much as «V 12 °C».",
        "The «N Tg» of «P PS» is depressed «V 30 K» in thin films.",
        "The «N melting point» of «P PE» is lowered by between «V 3 and 5 °C».",
        "The «N Tg» difference between «P PS» and «P PMMA» is «V 5 K».",
        "The width of the «N glass transition» of «P PS» is «V 12 K».",
        "The «N Tg» of «P PS» agrees with the bulk to within «V 2 K».",
        "The «N Tg» of «P PMMA» increases at «V 2 K» per wt% of «O silica».",
    ],
)
def test_changes_are_never_values(extract, marked):
    assert extract(marked) == []


@cases("""
    The «N conductivity» of «P PEO» at «V 60 °C» is «V 1 mS/cm».
    = PEO conductivity 0.001
    The «N dielectric constant» of «P PVDF» is «V 8.4» at «V 1 kHz» and «V 25 °C».
    = PVDF dielectric constant 8.4
    «P PLA» annealed at «V 110 °C» has a «N Tm» of «V 170 °C».
    = PLA Tm 170
    The «N Tm» of «P PLA» annealed at «V 110 °C» is «V 170 °C».
    = PLA Tm 170
    «P PLA» has a «N Tm» of «V 170 °C» after «V 2 h» at «V 110 °C».
    = PLA Tm 170
    «P PA6» has a «N water uptake» of «V 9%» at «V 95%» RH.
    = PA6 water uptake 9
    «P PPy» has a «N capacitance» of «V 400 F/g» at a «N current density» of «V 1 A/g».
    = PPy capacitance 400
    «P PBI» gave a «N power density» of «V 400 mW/cm2» at a «N current density» of «V 1 A/cm2».
    = PBI power density 400; PBI current density 1000
    «P P3HT» has an «N absorption maximum» at «V 520 nm».
    = P3HT absorption maximum 520
    «P PI» has a «N decomposition temperature» of «V 520 °C» at «V 5%» weight loss.
    = PI decomposition temperature 520
    «P PI» has a «N char yield» at «V 800 °C» of «V 60%».
    = PI char yield 60
    «P PP» has an «N elongation» of «V 300%» with «V 5 wt%» «O talc».
    = PP elongation 300
    «P PVA» has a «N compressive strength» of «V 2 MPa» at «V 80%» strain.
    = PVA compressive strength 2
    The «N zeta potential» of «P chitosan» was «V +32 mV» at pH 5 and «V -4 mV» at pH 9.
    = chitosan zeta potential 32; chitosan zeta potential -4
    «P PCL» capsules had a «N PDI» of «V 0.25» and pH values between «V 5.0 and 7.0».
    = PCL PDI 0.25
    «P PEG» «N gels» as the temperature increases from «V 5 to 65 °C».
    =
    The «N isothermal crystallization» of «P PCL» at «V 42 °C» was slow.
    =
    The crystallization rate of «P PLLA» is high between «V 100 and 118 °C».
    =
    «P PVDF» reached a «N conductivity» of «V 0.05 S/cm» at the highest «N fluence» of «V 1e12 cm-2».
    = PVDF conductivity 0.05
    The «N flux» of «P PP» was «V 18 kg/m2 h» when the «N packing density» was increased to «V 28%», and then «V 14 kg/m2 h».
    = PP flux 18; PP flux 14
    The mean relative errors for «N kD» and «N b» of «P PSf» are «V 9» and «V 18%», respectively.
    =
    The «N shrinkage» of «P PSf» dried at 30 °C (RH: «V 75%») was «V 4%».
    = PSf shrinkage 4
""")
def test_conditions_are_never_values(extract, marked, expected):
    assert summary(extract(marked)) == expected


@cases("""
    «P PEO» has a «N conductivity» of 1.2 × «V 10^{-3}» S/cm.
    = PEO conductivity 0.0012
    «P PB» has a «N Tg» of −«V 95» °C.
    = PB Tg -95
    «P PB» has a «N Tg» of «V 20»–«V 30 °C».
    = PB Tg 20..30
    «P PB» has a glass transition temperature of «V 20 °C».
    = PB glass transition temperature 20
    «P PB» has a «N molecular weight» distribution of «V 1.2».
    = PB molecular weight distribution 1.2
    «P PB» has a «N glass» «N transition temperature» («N Tg)» «V of 20 °C,» which is low.
    = PB glass transition temperature 20
    «P PB» has a «N water flux» of «N 565 LMH».
    = PB water flux 565
    «P 10 wt% PB» has a «N Tg» of «V 20 °C» and a «N ratio» of «V 70/30».
    = PB Tg 20
    «P PB» has a «O tensile strength» of «V 20 MPa».
    = PB tensile strength 20
    «P PB» has a «N coulombic efficiency» of «V 98%» and an energy efficiency of «V 80%».
    = PB coulombic efficiency 98; PB energy efficiency 80
    «P PB» has a «V Tg > 20 °C».
    = PB Tg 20
    «P Nylon 6» 120 MPa «N tensile» «V strength».
    =
    The «N Tg» of «P PB» is «V 50 - 70 ° C» .
    = PB Tg 50..70
""")
def test_imperfect_spans(extract, marked, expected):
    assert summary(extract(marked)) == expected


def conditions(records):
    return "; ".join(", ".join(f"{c['name']} {c['text']}" for c in record.conditions) or "none" for record in records)


@cases("""
    «P Nafion» has a «N conductivity» of «V 0.1 S/cm» at 80 °C and 95% RH.
    = temperature 80 °C, humidity 95% RH
    At 353 K and a relative humidity of 50%, «P Nafion» has a «N conductivity» of «V 0.1 S/cm».
    = temperature 353 K, humidity 50%
    «P Nafion» has a «N conductivity» of «V 0.1 S/cm» (80 °C, 100% relative humidity).
    = temperature 80 °C, humidity 100% relative humidity
    «P PEO» has a «N conductivity» of «V 0.1 mS/cm» at room temperature and «V 1 mS/cm» at 80 °C.
    = temperature room temperature; temperature 80 °C
    «P PEO» has «N conductivities» of «V 0.1 and 1 mS/cm» at 30 and 80 °C, respectively.
    = temperature 30 °C; temperature 80 °C
    The «N conductivities» of «P PEO» at 30 °C and 80 °C are «V 0.1 and 1 mS/cm».
    = temperature 30 °C; temperature 80 °C
    At 30 °C the «N conductivity» of «P PEO» is «V 0.1 mS/cm», while at 80 °C it is «V 1 mS/cm».
    = temperature 30 °C; temperature 80 °C
    «P PEO» has a «N Tg» of «V −60 °C» and a «N conductivity» of «V 1 mS/cm» at 80 °C.
    = none; temperature 80 °C
    «P PEO» has a «N conductivity» of «V 1 mS/cm» at 80 °C and a «N Tg» of «V −60 °C».
    = temperature 80 °C; none
    «P PEO» has a room-temperature «N conductivity» of «V 1 mS/cm» and a «N Tg» of «V −60 °C».
    = temperature room-temperature; none
    «P PI» has a «N dielectric constant» of «V 2.8» and a «N dielectric loss» of «V 0.004» at 10 GHz.
    = frequency 10 GHz; frequency 10 GHz
    «P PIM-1» has a «N CO2 permeability» of «V 4000 Barrer» at 35 °C and 2 bar.
    = temperature 35 °C, pressure 2 bar
    «P PSf» has a «N water flux» of «V 40 LMH» under an applied pressure of 0.1 MPa.
    = pressure 0.1 MPa
    «P PANI» has a «N capacitance» of «V 400 F/g» at a current density of 0.5 A g−1.
    = current density 0.5 A g−1
    «P PANI» has a «N capacitance» of «V 400 mF/cm2» at 2 mA cm-2.
    = current density 2 mA cm-2
    «P PTMA» has a «N capacity» of «V 100 mAh/g» at 0.5 C after 200 cycles.
    = C-rate 0.5 C, cycles 200 cycles
    «P PI» has a «N transmittance» of «V 88%» at 450 nm and a «N refractive index» of «V 1.7» at a wavelength of 633 nm.
    = wavelength 450 nm; wavelength 633 nm
    «P PI» has a «N refractive index» of «V 1.7» (λ = 633 nm).
    = wavelength 633 nm
    «P PEO» has a «N conductivity» of «V 1 mS/cm» in the temperature range of 20–80 °C.
    = temperature 20–80 °C
    The «N dielectric constant» (1 MHz) of «P PI» was «V 2.9».
    = frequency 1 MHz
    «P PI» has a «N transmittance» above «V 85%» in the 400–800 nm range.
    = wavelength 400–800 nm
    «P PI» has a 550 nm «N transmittance» of «V 85%».
    = wavelength 550 nm
    «P PEO» has a «N conductivity» of «V 1 mS/cm» at $T=300$ K.
    = temperature 300$ K
    «P PI» has a «N Td» of «V 515 °C» and leaves much char even at 800 °C.
    = none
    The «N conductivity» of «P PEO» at 25 °C was «V 1 mS/cm» and rose to «V 9 mS/cm» at 80 °C.
    = temperature 25 °C; temperature 80 °C
    The «N conductivity» of «P PEO» rose from «V 1 mS/cm» at 25 °C to «V 9 mS/cm» at 80 °C.
    = temperature 25 °C; temperature 80 °C
    The «N permittivity» of «P PVDF» fell from «V 9.2» at 1 kHz to «V 6.1» at 1 MHz.
    = frequency 1 kHz; frequency 1 MHz
    «P Nafion» has a «N conductivity» of «V 0.1 S/cm» («N RH» = «V 100%»).
    = humidity 100%
    «P PAA» has a «N zeta potential» of «V −30 mV» at pH 7.4.
    = pH pH 7.4
    «P PLA» annealed at 110 °C has a «N modulus» of «V 3 GPa».
    = none
    «P PLA» was dried at 80 °C for 2 h and has a «N modulus» of «V 3 GPa» at 25 °C.
    = temperature 25 °C
    «P PVDF» annealed at 120 °C shows at 1 kHz a «N permittivity» of «V 9».
    = frequency 1 kHz
""")
def test_conditions(extract, marked, expected):
    assert conditions(extract(marked)) == expected


def test_conditions_have_standard_units(extract):
    (record,) = extract("«P PEO» has a «N conductivity» of «V 1 mS/cm» at 333.15 K and 1 MHz.")
    assert [(c["value"], c["unit"]) for c in record.conditions] == [(60, "degC"), (1e6, "Hz")]


def makeups(records):
    return "; ".join(
        " ".join(
            [
                r.material,
                r.composition,
                *(f"+{c['material']}" + (f"({c['amount']})" if c["amount"] else "") for c in r.components),
            ]
        )
        for r in records
    )


@cases("""
    «P PLA» containing «A 5 wt%» «O clay» and «A 10 phr» of «O glycerol» has a «N Tg» of «V 50 °C».
    = PLA composite +clay(5 wt%) +glycerol(10 phr)
    Adding «O clay» («A 5 wt%») to «P PLA» gave a «N Tg» of «V 63 °C».
    = PLA composite +clay(5 wt%)
    «O Graphene»/«P epoxy» has a «N Tg» of «V 150 °C» at a «O graphene» loading of «A 2 wt%».
    = epoxy composite +Graphene(2 wt%)
    «O Graphene»/«P epoxy» has a «N Tg» of «V 150 °C» at «A 2 wt%» loading.
    = epoxy composite +Graphene(2 wt%)
    «P PLA»/«P PCL» («A 70/30») has a «N Tg» of «V 55 °C».
    = PLA blend +PCL(70/30)
    «P PLA/PCL» has a «N Tg» of «V 55 °C».
    = PLA/PCL blend +PCL
    «P P3HT:PCBM» has a «N PCE» of «V 4%».
    = P3HT:PCBM composite +PCBM
    «P PLA» blended with «A 20 wt%» «P PBAT» has an «N elongation» of «V 200%».
    = PLA blend +PBAT(20 wt%)
    Adding «A 20 wt%» «P PBAT» to «P PLA» gave an «N elongation» of «V 200%».
    = PLA blend +PBAT(20 wt%)
    A blend of «P PPO» and «P PS» has a «N Tg» of «V 150 °C».
    = PPO blend +PS
    «P PLA» and «P PET» have a «N Tg» of «V 60 and 75 °C», respectively.
    = PLA neat; PET neat
    «P PLA» with «A 1, 3 and 5 wt%» «O clay» has «N moduli» of «V 3, 3.5 and 4 GPa», respectively.
    = PLA composite +clay(1 wt%); PLA composite +clay(3 wt%); PLA composite +clay(5 wt%)
    «P PLA» has a «N modulus» of «V 3 GPa» with «A 1 wt%» «O clay» and «V 4 GPa» with «A 5 wt%» «O clay».
    = PLA composite +clay(1 wt%); PLA composite +clay(5 wt%)
    «P PLA» has a «N modulus» of «V 3 GPa» with «O talc» and «V 4 GPa» with «O clay».
    = PLA composite +talc; PLA composite +clay
    «P PVA» with «O glycerol» and «O sorbitol» has a «N Tg» of «V 30 and 45 °C», respectively.
    = PVA composite +glycerol; PVA composite +sorbitol
    «P PLA» with «A 5 wt%» «O clay» has a «N modulus» of «V 4 GPa», compared with «V 3 GPa» for neat «P PLA».
    = PLA composite +clay(5 wt%); PLA neat
    «A 5 wt%» «O clay» raised the «N modulus» of «P PLA» from «V 3 to 4 GPa».
    = PLA neat; PLA composite +clay(5 wt%)
    «P PLA» was filled with «A 5 wt%» «O clay». It was pressed. The composite has a «N modulus» of «V 4 GPa».
    = PLA composite +clay(5 wt%)
    «P PLA» was filled with «O clay». Neat «P PLA» has a «N modulus» of «V 3 GPa».
    = PLA neat
    «P PLA» films were cast. «O Clay» was dispersed in them. The nanocomposites have a «N modulus» of «V 4 GPa».
    = PLA composite +Clay
    «P PLA» was blended with «P PCL». The blend has a «N Tg» of «V 55 °C».
    = PLA blend +PCL
    «P PLA» made with «O tin octoate» as the catalyst has a «N Mn» of «V 90 kDa» in «O THF».
    = PLA neat
    «C Polyamide» membranes have a «N rejection» of «V 98%» for «O NaCl».
    = Polyamide neat
    The «C polyester» «P PET» has a «N Tg» of «V 75 °C».
    = PET neat
    The «N elongation at break» of «P PLA» rose from «V 5%» to «V 240%» with «A 20 wt%» «P PBAT».
    = PLA neat; PLA blend +PBAT(20 wt%)
""")
def test_composition(extract, marked, expected):
    assert makeups(extract(marked)) == expected


def test_a_gas_takes_the_name_of_what_was_measured(extract):
    records = extract(
        "«P PIM-1» has a «N CO2» and «N O2 permeability» of «V 4000 and 900 Barrer», "
        "and selectivities for «N CO2/N2» («V 20») and «N O2/N2» («V 4»)."
    )
    assert [(record.property, record.value) for record in records] == [
        ("CO2 permeability", 4000),
        ("O2 permeability", 900),
        ("CO2/N2 selectivity", 20),
        ("O2/N2 selectivity", 4),
    ]


def test_a_share_of_the_initial_value_is_a_retention(extract):
    (record,) = extract("«P PANI» retains «V 92%» of its initial «N capacitance».")
    assert (record.property, record.value) == ("capacity retention", 92)


def test_monomers_and_class(extract):
    first, second = extract(
        "«P PET» is made from «M terephthalic acid» («M TPA») and «M ethylene glycol». «P PLA» is made from «M lactide». "
        "The «N Tg» of «P PET» and «P PLA» are «V 75 and 60 °C», respectively."
    )
    assert (first.monomers, second.monomers) == (["terephthalic acid", "ethylene glycol"], ["lactide"])
    assert first.polymer_class == "polyester"
    assert first.composition == "neat"


def test_direct_statements_outrank_guesses(extract):
    (direct,) = extract("«P PS» has a «N Tg» of «V 100 °C».")
    (distant,) = extract("«P PS» and «P PVC» were cast. They were dried. The «N Tg» is «V 100 °C».")
    (nameless,) = extract("The «N Tg» is «V 100 °C».")
    assert direct.confidence > 0.9
    assert direct.confidence > distant.confidence > 0
    assert direct.confidence > nameless.confidence > 0


def test_a_condition_of_an_unmarked_number_is_not_the_values(extract):
    (record,) = extract("«P PTMA» gave a «N capacity» of «V 111 mAh/g» and kept 92% after 500 cycles.")
    assert record.conditions == []


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("Both «P PS» and «P PMMA» have a «N Tg» of «V 105 °C».", ["PS", "PMMA"]),
        ("A «N Tg» of «V 105 °C» was found for both neat «P PS» and «P PMMA».", ["PS", "PMMA"]),
        ("«P PS» with both «O talc» and «O clay» has a «N Tg» of «V 105 °C».", ["PS"]),
        ("Both «O talc» and «O clay» give «P PS» a «N Tg» of «V 105 °C».", ["PS"]),
    ],
)
def test_both_samples_get_a_value_that_they_share(extract, marked, expected):
    assert [record.material for record in extract(marked)] == expected


def test_a_blend_of_both_is_one_sample(extract):
    assert len(extract("A blend of both «P PS» and «P PMMA» has a «N Tg» of «V 105 °C».")) == 1


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("«P PLA» has tensile and «N flexural strengths» of «V 50» and «V 90 MPa».", ["tensile", "flexural"]),
        ("«P PLA» has «N tensile and flexural strengths» of «V 50» and «V 90 MPa».", ["tensile", "flexural"]),
        (
            "«P PLA» has tensile, flexural and «N compressive strengths» of «V 50», «V 90» and «V 70 MPa».",
            ["tensile", "flexural", "compressive"],
        ),
        ("«P PLA» has good clarity and «N flexural strength» of «V 90 MPa».", ["flexural"]),
    ],
)
def test_names_in_a_list_share_their_last_word(extractor, unmark, marked, expected):
    assert [record.property for record in extractor.extract(*unmark(marked))] == [f"{k} strength" for k in expected]
