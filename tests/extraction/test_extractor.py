import dataclasses
import json
import math
import shutil
import sys
from pathlib import Path

import pint
import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.documents import Span
from extraction.extractor import Extractor
from extraction.units import named_unit
from guidelines.errors import UserError
from guidelines.loader import Guidelines
from guidelines.properties import load_properties

CASES = [json.loads(line) for line in Path(__file__).with_name("cases.jsonl").read_text("utf-8").splitlines()]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_reference_cases(extractor, case):
    records = extractor.extract(case["text"], [Span(**span) for span in case["spans"]])
    assert len(records) == len(case["records"])
    for record, wanted in zip(records, case["records"], strict=True):
        assert record.material in wanted["materials"]
        assert record.property_text in wanted["properties"]
        ours, theirs = named_unit(record.unit), named_unit(wanted["unit"])
        assert ours.dimension == theirs.dimension
        for end in ("low", "high"):
            number = record.value if record.low is None else getattr(record, end)
            assert number * ours.scale + ours.offset == pytest.approx(wanted[end] * theirs.scale + theirs.offset)
        for field, text in wanted.get("expect", []):
            assert text in str(getattr(record, field))


def test_offsets_point_at_the_evidence(extractor, unmark):
    text, spans = unmark("😀 Films were cast. «P PS» has a «N T_{g}» of «V 1.0 × 10^{2} °C». It is clear.")
    (record,) = extractor.extract(text, spans)
    assert text[record.sentence_start : record.sentence_end] == record.sentence == "PS has a T_{g} of 1.0 × 10^{2} °C."
    assert text[record.material_start : record.material_end] == "PS"
    assert text[record.property_start : record.property_end] == "T_{g}"
    assert text[record.value_start : record.value_end] == record.value_text == "1.0 × 10^{2} °C"


def test_doubtful_spans_lower_the_confidence(extractor, unmark):
    text, spans = unmark("«P PS» has a «N Tg» of «V 100 °C».")
    (sure,) = extractor.extract(text, spans)
    (unsure,) = extractor.extract(text, [dataclasses.replace(span, score=0.6) for span in spans])
    assert unsure.confidence < sure.confidence


@pytest.fixture
def own(polymer, tmp_path):
    return Guidelines(shutil.copytree(polymer.folder, tmp_path / "guidelines"))


def test_a_teams_own_property(own, unmark):
    with (own.folder / "properties.csv").open("a", encoding="utf-8") as table:
        table.write("tear strength,tear resistance,,kN/m,0,500\nsupercooling,,,degC,0,300\n")
    text, spans = unmark("«P PU» has a «N tear resistance» of «V 450 N/cm» and a «N supercooling» of «V 20 K».")
    found = [(record.property, record.value, record.unit) for record in Extractor(own).extract(text, spans)]
    assert found == [("tear strength", 45, "kN/m"), ("supercooling", 20, "degC")]


@pytest.mark.parametrize("unit", ["zorks", "m/(", "3 +"])
def test_an_unknown_unit_in_the_table_is_named(own, unit):
    (own.folder / "properties.csv").write_text(f"name,unit\ntear strength,{unit}\n", "utf-8")
    with pytest.raises(UserError, match="of tear strength is not known"):
        Extractor(own)


def test_without_a_label_for_values_any_quantity_may_be_one(own):
    labels = '[[labels]]\nname = "MAT"\nrole = "material"\n[[labels]]\nname = "PRO"\nrole = "property"\n'
    (own.folder / "ontology.toml").write_text(f'name = "inorganic"\n{labels}', "utf-8")
    shutil.rmtree(own.folder / "dictionaries")
    text = "In 2020 we grew 50 nm of ZnO, whose band gap is 3.3 eV at 300 K."
    (record,) = Extractor(own).extract(text, [Span(25, 28, "MAT"), Span(36, 44, "PRO")])
    assert (record.material, record.property, record.value) == ("ZnO", "band gap", 3.3)
    assert record.conditions[0]["text"] == "300 K"


def test_pint_parses_the_standard_units_that_it_has(polymer):
    registry = pint.UnitRegistry()
    lacking = set()
    for row in load_properties(polymer):
        try:
            registry.Unit(row.unit)
        except pint.UndefinedUnitError:
            lacking.add(row.unit)
    assert lacking == {"Barrer", "GPU", "meq/g", "ohm/sq"}


PIECES = [
    *(
        "«P PS»",
        "«P PLA/PCL»",
        "«C epoxy»",
        "«M styrene»",
        "«O clay»",
        "«A 5 wt%»",
        "«A 1»",
        "«N Tg»",
        "«N FF»",
        "«N CO2»",
    ),
    *(
        "«N conductivity»",
        "«N size»",
        "«V 5 °C»",
        "«V 1e400»",
        "«V 10-12 S/cm»",
        "«V 3»",
        "«V 0»",
        "«V 2 ± 1 K»",
        "«V few»",
    ),
    *(
        "«V 7 zorks»",
        "«V 1:2»",
        "«V (»",
        "«N )»",
        "«P /»",
        "«V 10^{999}»",
        "«V 1 nm^9»",
        "25 °C",
        "50% RH",
        "1 C",
        "pH 7",
    ),
    *("of", "and", "at", "for", "from", "to", "by", "rose", "than", "respectively", "with", "blend", "permeability"),
    *"(),./<-:±×",
]


def check(text, records):
    for record in records:
        json.dumps(dataclasses.asdict(record), allow_nan=False)
        assert 0 <= record.confidence <= 1
        assert record.value_text == text[record.value_start : record.value_end] != ""
        assert (record.value is None and record.low is None) == (record.unit is None)
        assert record.unit is not None or record.flag


@given(st.lists(st.sampled_from(PIECES), min_size=3, max_size=30), st.sampled_from([" ", " ", ""]))
def test_no_arrangement_of_spans_raises(extractor, unmark, pieces, space):
    text, spans = unmark(space.join(pieces))
    check(text, extractor.extract(text, spans))


@given(st.text(min_size=1) | st.sampled_from([case["text"] for case in CASES]), st.data())
def test_no_text_or_span_raises(extractor, polymer, text, data):
    offsets = st.integers(0, len(text))
    drawn = data.draw(st.lists(st.tuples(offsets, offsets, st.sampled_from(polymer.ontology.names)), max_size=12))
    check(text, extractor.extract(text, [Span(min(a, b), max(a, b), label) for a, b, label in drawn]))


def calls_made(function):
    """A measure of work that, unlike time, does not vary between runs."""
    count = 0

    def on_call(*_):
        nonlocal count
        count += 1

    sys.setprofile(on_call)
    try:
        function()
    finally:
        sys.setprofile(None)
    return count


@pytest.mark.parametrize(
    "marked",
    [
        "«P PS» with «A 5 wt%» «O clay» from «M styrene» has a «N Tg» of «V 100 °C» at 1 Hz. ",
        "the blend of «P PS» and «P PLA» has «N Tg» «V 100» and «V 60 °C» respectively and ",
        "«N Tg» is «V 100 °C». Nothing else. ",
    ],
)
def test_work_grows_linearly(extractor, unmark, marked):
    short, long = (calls_made(lambda n=n: extractor.extract(*unmark(marked * n))) for n in (60, 180))
    assert math.log(long / short, 3) < 1.1


def test_a_number_with_no_material_known_property_or_unit_is_no_record(extract):
    assert extract("Teachers gained confidence («N t» = «V 6.27») and a «N pass rate» of «V 80%».") == []
    assert [record.value for record in extract("«P PS» has a «N wobble index» of «V 6.27».")] == [6.27]
    assert [record.value for record in extract("The cells gave a «N PCE» of «V 9.9%».")] == [9.9]


@pytest.mark.parametrize(("written", "unit"), [("155 Hz/%", "Hz/percent"), ("155 w/w", "g/g")])
def test_a_unit_per_percent_is_no_share(extract, written, unit):
    (record,) = extract(f"«P PEDOT» has a «N wobble slope» of «V {written}».")
    assert (record.value, record.unit) == (155, unit)


def test_a_component_that_is_named_twice_is_listed_once(extract):
    (record,) = extract(
        "«O Sericin»/«P PVA» blend membranes were prepared by blending «O sericin» and «P PVA». "
        "A «N separation factor» of «V 145» was achieved."
    )
    assert [part["material"] for part in record.components] == ["Sericin"]
