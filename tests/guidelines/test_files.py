from typing import Literal

import pytest
from pydantic import BaseModel, ConfigDict

from guidelines.errors import UserError
from guidelines.files import read_table, read_toml

TABLE = 'term,label,Short Name\n"2,2-bis(é)",A,x\nnylon,B,\n'
ROWS = [{"term": "2,2-bis(é)", "label": "A", "short_name": "x"}, {"term": "nylon", "label": "B", "short_name": ""}]


@pytest.fixture
def saved(tmp_path):
    def save(content):
        path = tmp_path / "file"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.mark.parametrize(
    "content",
    [
        TABLE,
        TABLE.encode("utf-8-sig"),
        TABLE.encode("utf-16"),
        TABLE.replace("\n", "\r\n"),
        TABLE.replace("\n", "\r"),
        TABLE.replace("\n", ",,\n"),
        TABLE.replace("\n", "\n,,\n\n"),
        "Our terms, as of May\nTerm\n\n" + TABLE,
        "sep=;\nTERM;Label;short-name\n2,2-bis(é);A;x\nnylon;B\n",
        "label\tterm\tshort_name\nA\t2,2-bis(é)\tx\nB\tnylon\t\n",
        'term , label , short name\n "2,2-bis(é)", A, x \nterm , label , short name\nnylon , B',
    ],
)
def test_a_table_as_people_save_it_gives_the_clean_rows(saved, content):
    rows = read_table(saved(content), ["term", "label"])
    assert [{key: row[key] for key in ROWS[0]} for _, row in rows] == ROWS


def test_rows_carry_the_line_they_start_on(saved):
    rows = read_table(saved('Title\n\nname,note\na,"two\nlines"\nb,\n'), ["name"])
    assert [line for line, _ in rows] == [4, 6]


def test_a_single_column_keeps_its_commas(saved):
    assert list(read_table(saved("name\npoly(1,4-butadiene)\n"), ["name"])) == [(2, {"name": "poly(1,4-butadiene)"})]


def test_a_row_that_holds_a_columns_name_is_not_the_header(saved):
    rows = read_table(saved(",name,note\n0,first,x\n1,name,y\n"), ["name"])
    assert [row["name"] for _, row in rows] == ["first", "name"]


def test_quotation_marks_in_an_unquoted_tab_file_are_text(saved):
    rows = read_table(saved('name\tnote\n"Smart gels\tx\n"Soft" matter\ty\nlast\tz\n'), ["name"])
    assert [row["name"] for _, row in rows] == ['"Smart gels', '"Soft" matter', "last"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("word,label\nnylon,A\n", "no column named term. Its columns: word, label"),
        ("", "no column named term, label"),
        ("term,label\npoly(1,4-butadiene),A\n", "line 2 has more cells"),
        ('term,label\nok,A\n"nylon,A\nsilk,B\n', "line 3 has a quotation mark"),
        (TABLE.encode("cp1252"), "UTF-8"),
    ],
)
def test_an_ambiguous_table_names_the_cause(saved, content, cause):
    with pytest.raises(UserError, match=cause):
        list(read_table(saved(content), ["term", "label"]))


class Inner(BaseModel):
    model_config = ConfigDict(extra="forbid")
    batch_size: int
    role: Literal["value", "other"] = "other"


class Outer(BaseModel):
    model_config = ConfigDict(extra="forbid")
    rounds: dict[str, Inner]


def test_settings_take_any_letter_case_but_keep_the_users_own_names(saved):
    content = '[Rounds.FIRST]\r\nBatch-Size = 3\r\nROLE = "Value"\r\n'.encode("utf-8-sig")
    assert read_toml(saved(content), Outer) == Outer(rounds={"FIRST": Inner(batch_size=3, role="value")})


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("[rounds.a]\nbatch_size = 1\nBatch_Size = 2", "rounds.a.Batch_Size"),
        ("[rounds.a]\nbatch_size = 1\ncolour = 2", "rounds.a.colour"),
        ("[rounds.a]\nrole = “value”", "line 2"),
    ],
)
def test_wrong_settings_are_named(saved, content, cause):
    with pytest.raises(UserError, match=cause):
        read_toml(saved(content), Outer)
