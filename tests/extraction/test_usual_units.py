from extraction.usual_units import usual_conversions


def test_the_most_reported_unit_wins_over_all_spellings_of_a_name(polymer):
    counts = {("Tear strengths", "N/mm"): 2, ("tear strength", "N/mm"): 2, ("tear strength", "N/cm"): 3}
    ((key, conversion),) = usual_conversions(polymer, counts).items()
    assert (key, conversion.unit, conversion.value(450)) == (("tear strength", "N/cm"), "N/mm", 45)


def test_temperatures_are_offset_but_their_errors_and_differences_are_not(polymer):
    counts = {
        (name, unit): n for name in ("softening point", "hysteresis width") for unit, n in (("degC", 2), ("K", 1))
    }
    conversions = usual_conversions(polymer, counts)
    assert conversions["softening point", "K"].value(373.15) == 100
    assert conversions["softening point", "K"].difference(2) == 2
    assert conversions["hysteresis width", "K"].value(12) == 12


def test_what_does_not_convert_is_left_alone(polymer):
    units = {"nm": 9, "eV": 1, "": 1, "percent": 3, "wt%": 2, "mol%": 1, "zorks": 1, None: 1}
    counts = {("onset", unit): count for unit, count in units.items()}
    assert usual_conversions(polymer, counts | {("water flux", "MPa"): 1, ("water flux", "L/m**2/h"): 5}) == {}


def test_a_property_of_the_table_goes_to_its_unit_however_rare_that_is(polymer):
    name = "glass transition temperature"
    conversions = usual_conversions(polymer, {(name, "K"): 9, (name, "degC"): 1})
    assert {place: one.value(373.15) for place, one in conversions.items()} == {(name, "K"): 100}


def test_a_tie_does_not_depend_on_the_order(polymer):
    counts = {("thickness", "nm"): 1, ("thickness", "um"): 1}
    assert usual_conversions(polymer, counts) == usual_conversions(polymer, dict(reversed(counts.items()))) != {}
