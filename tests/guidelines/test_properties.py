import math

import pytest

from guidelines.errors import UserError
from guidelines.loader import Guidelines
from guidelines.properties import Property, load_properties


def load(folder, table):
    (folder / "properties.csv").write_bytes(table.encode())
    return load_properties(Guidelines(folder))


def test_a_folder_without_the_file_has_no_properties(tmp_path):
    assert load_properties(Guidelines(tmp_path)) == ()


def test_a_table_as_a_spreadsheet_saves_it(tmp_path):
    table = "\ufeffName,Synonyms,Unit,Min\r\n tear strength ,tear resistance | tearing,kN/m,−1\r\n,,,\r\n"
    assert load(tmp_path, table) == (
        Property("tear strength", ("tear resistance", "tearing"), (), "kN/m", -1, math.inf),
    )


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("a,MPa,low,9", "line 2: 'low' is not a number"),
        ("a,MPa,9,1", "must not be above"),
        ("a,MPa,1,9\nA,Pa,1,9", "line 3: A is in the table twice"),
        ("a,b,MPa,1,9", "more cells"),
    ],
)
def test_mistakes_are_named_with_their_line(tmp_path, rows, message):
    with pytest.raises(UserError, match=message):
        load(tmp_path, f"name,unit,min,max\n{rows}\n")


def test_every_shipped_property_has_a_plausible_range(polymer):
    rows = load_properties(polymer)
    assert len(rows) > 100
    assert all(-math.inf < row.low < row.high < math.inf for row in rows)
