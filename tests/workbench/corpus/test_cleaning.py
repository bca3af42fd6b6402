import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench.corpus.cleaning import COPYRIGHT, FOREIGN, clean, plain_text
from workbench.corpus.notices import is_notice, is_placeholder

BODY = "The films had a Tg of 105 °C."
MATHML = (
    '<mml:math xmlns:mml="http://www.w3.org/1998/Math/MathML">\n<mml:msub> <mml:mi>TiO</mml:mi> <mml:mn>2</mml:mn>'
    "</mml:msub></mml:math> at <math><msup><mn>10</mn><mrow><mo>&#x2212;</mo><mn>3</mn></mrow></msup></math> S"
)


@pytest.mark.parametrize(
    "written",
    [
        "TiO<sub>2</sub> at 10<sup>−3</sup> S",
        "TiO<SUB>2 </SUB>at 10<sup>&minus;</sup><sup>3</sup>&nbsp;S",
        "TiO<inf>2</inf> at 10<sup><i>-3</i></sup> S",
        "TiO&lt;sub&gt;2&lt;/sub&gt; at 10&amp;lt;sup&amp;gt;-3&amp;lt;/sup&amp;gt; S",
        "<jats:p>TiO\n   <jats:sub>2</jats:sub>\n   at 10\n   <jats:sup>–3</jats:sup>\n   S</jats:p>",
        MATHML,
        "TiO₂ at 10⁻³ S",
        "TiO$_2$ at $10^{-3}$~S",
        r"$\mathrm{TiO_2}$ at \(10^{-3}\,\text{S}\)",
        r"\ce{TiO2} at \SI{10^{-3}}{\siemens}",
        r"TiO\textsubscript{2} at 10\textsuperscript{-3} S",
        "TiO_2 at 10^-3 S",
        "TiO <inf>2</inf> at 10 <sup>- 3</sup> S",
        'TiO<span class="sub">2</span> at 10<span style="font-size:6pt;vertical-align:super">-3</span> S',
        "TiO{sub 2} at 10{sup -3} S",
        "TiO[sub 2] at 10[superscript -3] S",
        "TiO/sub 2/ at 10/sup -3/ S",
        "TiO sub(2) at 10 super(-3) S",
        "TiO₂ at 10⁻³ S".encode().decode("latin-1"),
        "TiO_{2} at 10^{-3} S",
        r"<alternatives><tex-math>\documentclass{minimal}\begin{document}$$TiO_2$$\end{document}</tex-math>"
        "<inline-graphic/></alternatives> at 10<sup>-3</sup> S",
    ],
)
def test_scripts_end_in_one_form(written):
    assert plain_text(written) == "TiO_{2} at 10^{-3} S"


@pytest.mark.parametrize(
    "text",
    [
        "Tg < 50 °C and Tm > 100 °C",
        "Tg<50 °C while Tm>100 °C",
        "for x<a and y>b, T<Tg or T>Tm",
        "the mean <u> and <p> along <111> and {001}",
        "costs $5 per kg, against $10 or $20-$30",
        "about 100$/kWh and 50$/kWh at 5% of R&D &copy costs",
        "from ~5 to 10~20 nm, T~300 K",
        "from -10--5 °C on SO42--ZrO2",
        "one value—5 K",
        "a super(hydro)phobic sub(nano)meter film, 5 Å wide, of pâte",
        "by ^{13}C and ^{1} H NMR of _{V}MLSS and the _{44}Ru",
        "1½ turns of Nafion® and Teflon™",
        "run on ibm_fez with sample_1, see https://example.org/a_b/~c_2",
        r"the author's own \LNO{x} macro",
    ],
)
def test_what_is_not_markup_stays(text):
    assert plain_text(text) == text


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("5 mW m−2, 10–20 µm, ∼3 Å", "5 mW m-2, 10-20 μm, ~3 Å"),
        (
            r"25 ℃, 25 ºC, 25<sup>o</sup>C, $25^\circ$C, 25 {\deg}C, $25 ^{\circ} C$",
            "25 °C, 25 °C, 25°C, 25°C, 25 °C, 25 °C",
        ),
        ("$5/kg for TiO$_2$, 50% of $x$", "$5/kg for TiO_{2}, 50% of x"),
        (r"$\sim$0.6\% of 5 $\mu$m or $3 \mu m$", "~0.6% of 5 μm or 3 μm"),
        (r"$(2.1 \pm 0.3) \times 10^{5}$", "(2.1 ± 0.3) × 10^{5}"),
        (r"$72\,000$ or 5{,}099 or $4\frac23$ or $\frac{1}{2}x$", "72000 or 5,099 or 4 2/3 or (1/2)x"),
        (r"$\frac{a+b}{2}$ and $\sqrt{2x}$", "(a+b)/2 and √(2x)"),
        (r"N\'eel {\it order} in \b{eta}-Ga at 4 \r{A}", "Néel order in β-Ga at 4 Å"),
        ("3500--5000 K and a gap--5 eV---is ``wide''", '3500-5000 K and a gap—5 eV—is "wide"'),
        ("Li₀.₅ and 3 ㎠, ﬁlms, co\xadpolymer", "Li_{0.5} and 3 cm^{2}, films, copolymer"),
        ("<h4>Results</h4><p>One.</p><p>Two<br>lines, x &lt; 5</p>", "Results: One. Two lines, x < 5"),
        ("<math><mfrac><mn>1</mn><mn>2</mn></mfrac></math> filling", "1/2 filling"),
        (r"2$\frac{1}{2}$ h", "2 1/2 h"),
        ("Fe <inf>2</inf>O <inf>3</inf>, 10 <sup>5</sup> Pa, cm <sup>2</sup> V", "Fe_{2}O_{3}, 10^{5} Pa, cm^{2} V"),
        ("6.3×10−21 at 20–35 °C".encode().decode("latin-1"), "6.3×10-21 at 20-35 °C"),
        ("5\x9610 \uf06dm at 25 \uf0b0C or 30 \u030aC, 40 Å²", "5-10 μm at 25 °C or 30 °C, 40 Å^{2}"),
        ("<math><mi>T</mi><mo>&lt;</mo><mi>b</mi></math>", "T<b"),
        ("10<sup>3</sup> <sup>13</sup>C and Nafion<sup>®</sup>", "10^{3} ^{13}C and Nafion®"),
    ],
)
def test_numbers_keep_their_meaning(written, plain):
    assert plain_text(written) == plain


@given(
    st.lists(st.sampled_from([*"$\\{}^_~<>/&;%- 7", "\\frac", "\\sqrt", "<sub>", "</sub>", "<math>", "</math>", "²"]))
)
def test_broken_markup_never_fails(pieces):
    assert clean("Before it " + "".join(pieces) + " 42").text.startswith("Before it")


@given(st.lists(st.sampled_from([*"$\\{}^_~<>%&-. 1234", "kg", "\\,", "\\%", "\\rm "])))
def test_no_digit_is_lost_or_moved(pieces):
    text = "".join(pieces)
    assert re.sub(r"\D", "", plain_text(text)) == re.sub(r"\D", "", text)


@pytest.mark.parametrize(
    "line",
    [
        "© 2020 Elsevier B.V. All rights reserved.",
        "(C) 2010 Elsevier B V All rights reserved",
        "(c) 2017 Wiley Periodicals, Inc. J. Appl. Polym. Sci. 2017, 134, 45123.",
        "Copyright © 2014 John Wiley & Sons, Ltd.",
        "Crown Copyright (C) 2011 Published by Elsevier Ltd. All rights reserved.",
        "© The Author(s) 2024.",
        "© 2021, The Author(s), under exclusive licence to Springer Nature B.V.",
        "This journal is © The Royal Society of Chemistry.",
        "© 2019 by the authors. Licensee MDPI, Basel, Switzerland.",
        "This article is protected by copyright. All rights reserved.",
        "(C) 2011 Academie des sciences.",
    ],
)
def test_a_closing_copyright_line_goes(line):
    assert clean(f"{BODY} {line}") == (BODY, {COPYRIGHT: line})


@pytest.mark.parametrize(
    "opening",
    [
        "© 2019 Elsevier Ltd ",
        "© 2019 Elsevier B.V.",
        "© 2020 American Chemical Society. ",
        "© 2020, Springer Nature Switzerland AG. ",
        "Copyright © 2018 The Authors. ",
        "© 2020 WILEY-VCH Verlag GmbH & Co. KGaA, Weinheim",
        "© 2020 Elsevier Inc. All rights reserved. Abstract: ",
        "© 2020 Wiley Periodicals, Inc. ",
        "© 2019 by the authors. Licensee MDPI, Basel, Switzerland. ",
        "Abstract: ",
        "ABSTRACT ",
        "Abstract",
        "Abstract—",
        "<jats:title>Abstract</jats:title>",
    ],
)
def test_an_opening_copyright_line_or_heading_goes(opening):
    assert clean(opening + BODY).text == BODY


@pytest.mark.parametrize(
    "text",
    [
        "We tried (a) heat, (b) light and (c) 2000 Cycles.",
        "Loads were raised. (c) 2000 MPa.",
        "Nafion© Membranes Swell.",
        "Copyright law limits the mining of papers.",
        "Abstract models of gels are compared.",
        "Abstraction of hydrogen starts it.",
        "Blends: polystyrene, polyethylene, polypropylene, polyisoprene, polybutadiene, polyacrylonitrile, "
        "polycaprolactone, polylactide, polyglycolide, chitosan, cellulose acetate, gelatin.",
    ],
)
def test_look_alikes_of_boilerplate_stay(text):
    assert clean(text) == (text, {})


def test_text_after_a_copyright_line_stays():
    after = "The licensed process gave a modulus of 3 GPa."
    assert clean(f"{BODY} © 2020 Elsevier Ltd. {after}").text == f"{BODY} {after}"


@pytest.mark.parametrize(
    "passage",
    [
        "Les films de polystyrène ont été préparés par évaporation du solvant. Leur température de transition vitreuse "
        "augmente avec la masse molaire, ce qui confirme les résultats antérieurs.",
        "Die Filme wurden aus der Schmelze hergestellt und mit verschiedenen Methoden untersucht. Dabei zeigte sich, "
        "dass die Festigkeit mit dem Anteil der Fasern deutlich zunimmt.",
        "Плёнки полистирола получены из раствора, и изучены их механические свойства при разных температурах.",
        "采用溶液法制备了聚苯乙烯薄膜,并研究了其在不同温度下的力学性能和热稳定性,结果表明薄膜的强度随温度升高而降低。",
    ],
)
def test_a_translation_goes_and_terse_english_stays(passage):
    english = f"{BODY} Higher loadings increased stiffness markedly."
    assert clean(f"{english} {passage}") == (english, {FOREIGN: passage})
    assert clean(passage).text == ""


@pytest.mark.parametrize("opening", ["Abstract: © 2020 Elsevier Ltd.", "© 2020 Elsevier Ltd. Abstract:"])
def test_a_heading_and_a_copyright_line_go_in_either_order(opening):
    assert clean(f"{opening} {BODY}") == (BODY, {COPYRIGHT: "© 2020 Elsevier Ltd."})


def test_placeholders():
    for text in ("[No abstract available]", "N/A", "-", "Abstract not available.", "No abstract.", "null"):
        assert is_placeholder(text), text
    assert all(map(is_placeholder, ("Unavailable", "0", "[Figure: see text]", "NO_ABSTRACT", "#NAME?")))
    for text in ("No abstract model explains the 5 K shift.", "None of the films cracked.", "Na melts."):
        assert not is_placeholder(text), text


@pytest.mark.parametrize(
    "title",
    [
        "Erratum to Stiff gels",
        "Author Correction: Stiff gels",
        "Correction to: Stiff gels",
        'Correction to "Stiff gels"',
        "RETRACTED: Stiff gels",
        'Comment on "Stiff gels"',
        "Foreword",
        "Proceedings of the 5th International Conference on Gels",
        "12th European Symposium on Polymer Blends",
        "Stiff gels (vol 12, pg 345, 2010)",
        "Guest Editors' Foreword",
        "Invited Commentary: Stiff gels",
        "Third International Workshop on Gels",
        "IUPAC Symposium on Macromolecules",
        "Conference calendar",
        "Special issue: 12th Symposium on Gels",
        "Comments on the paper by Li",
        "Authors' reply to the comment on stiff gels",
        "Stiff gels (Retracted article. See vol. 5, pg. 3)",
        "Stiff gels [Retracted]",
        "Stiff gels: erratum",
        "Stiff gels - CORRIGENDUM",
        "Correction to The Stiffness of Gels",
        "Correction for Li et al., Stiff gels",
        "Additions and Corrections",
        "Memorial to Paul Flory",
    ],
)
def test_notices(title):
    assert is_notice(title, [])


@pytest.mark.parametrize(
    "title",
    [
        "Aberration correction in electron microscopy",
        "Correction of spherical aberration",
        "Correction-free calorimetry of gels",
        "Correction for self-absorption in thin films",
        "Correction to scaling in polymer melts",
        "Retraction of a viscous sheet",
        "Nucleation as a prelude to crystallisation",
        "Electron microscopy: aberration correction",
        "Gels with self-correction",
        "Corrections to scaling in gels",
        "Correction to the Casimir force",
        "Drop impact: spreading and retraction",
        "First quantum conference key agreement",
        "Memorial bronzes and their corrosion",
    ],
)
def test_papers_with_a_notices_word(title):
    assert not is_notice(title, ["Conference Paper", "Article; Proceedings Paper"])


def test_notices_by_type():
    assert all(is_notice("Gels", [kind]) for kind in ("Book Review", "Journal Article;Published Erratum", "News"))
