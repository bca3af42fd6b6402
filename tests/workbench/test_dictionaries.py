import json

import pytest

from guidelines.polymers import load_polymers


def tried(cli, text):
    found = json.loads(cli("dictionary", "try", text, "--json").stdout)
    return [(one["text"], one["label"], one["normalized"]) for one in found]


def added_files(workspace):
    return sorted(path.name for path in workspace.guidelines.folder.rglob("0*"))


def test_terms_as_a_spreadsheet_saves_them(cli, workspace, tmp_path):
    source = tmp_path / "fillers.csv"
    source.write_text("Our fillers;\r\nTerm;Label\r\nzorbite;Inorganic\r\n;\r\n", "utf-8-sig")
    assert "Added 1 row of terms" in cli("dictionary", "add", source).stdout
    assert tried(cli, "zorbite") == [("zorbite", "INORGANIC_MATERIAL", None)]
    assert "Nothing to do" in cli("dictionary", "add", source).stdout
    assert added_files(workspace) == ["001-fillers.csv"]


def test_the_latest_polymer_table_stands(cli, tmp_path):
    for file, name in (("z.csv", "polyzorbene"), ("a.csv", "polyquuxene")):
        (tmp_path / file).write_text(f"name,class,synonyms\n{name},polyolefin,PMMA|Zorbex\n")
        cli("dictionary", "add", tmp_path / file)
    assert tried(cli, "Zorbex and PMMA") == [("Zorbex", "POLYMER", "polyquuxene"), ("PMMA", "POLYMER", "polyquuxene")]


def test_an_added_file_is_not_overwritten_unasked(cli, workspace, tmp_path):
    source = tmp_path / "ours.csv"
    source.write_text("term,label\nzorbite,INORGANIC\n")
    cli("dictionary", "add", source)
    source.write_text("term,label\nquuxite,INORGANIC\n")
    assert "--replace" in cli("dictionary", "add", source, fails=True).output
    assert tried(cli, "zorbite or quuxite")[0][0] == "zorbite"
    cli("dictionary", "add", source, "--replace")
    assert [text for text, *_ in tried(cli, "zorbite or quuxite")] == ["quuxite"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "term,label\nfine,POLYMER\nzorbite,MINERAL\n", "line 3: there is no label 'MINERAL'"),
        ("a.csv", "term,label,use\nzorbite,POLYMER,maybe\n", "neither yes nor no"),
        ("a.csv", "term,label\n,POLYMER\n", "no letter or digit"),
        ("a.csv", "term,label\n1,4-zorbite,POLYMER\n", "more cells than the header"),
        ("a.csv", "term,label\n", "no terms to add"),
        ("a.csv", "name,class\n,polyester\n", "has no name"),
        ("a.csv", "name,unit\nhardness,MPa\n", "is not a dictionary"),
        ("a.csv", "", "is not a dictionary"),
        ("a.xlsx", "PK", "Save it as CSV"),
        ("a.json", '{"polyx": {"names": []}}', "polyx > coreferents"),
        ("a.json", "[1", "not a polymer name dictionary"),
    ],
)
def test_a_bad_file_is_refused_whole(cli, workspace, tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    assert message in cli("dictionary", "add", tmp_path / name, fails=True).output
    assert added_files(workspace) == []


def test_the_public_format_adds_names_and_changes_none(cli, workspace, tmp_path):
    source = tmp_path / "public.json"
    entries = {
        "polystyrene": {"coreferents": ["Zorbofoam", "PMMA", "IR"], "smile_string": "[*]C[*]"},
        "polyzorbene": {"coreferents": ["PZBE", "=cmd"], "smile_string": "[*]CS[*]", "not_polymer": ""},
        "polyzorbide": {"coreferents": [], "not_polymer": 1},
    }
    source.write_text(json.dumps(entries))
    cli("dictionary", "add", source)
    assert "Nothing to do" in cli("dictionary", "add", source).stdout
    table = load_polymers(workspace.guidelines)
    assert (table.find("Zorbofoam").name, table.find("PS").smiles) == ("polystyrene", "*CC(*)c1ccccc1")
    assert (table.find("PMMA").name, table.find("PZBE").smiles) == ("poly(methyl methacrylate)", "[*]CS[*]")
    assert [table.find(name) for name in ("polyzorbide", "IR", "=cmd")] == [None] * 3


def test_the_public_dictionary_leaves_every_starter_name_as_it_was(cli, workspace, polymer, public_data):
    cli("dictionary", "add", public_data / "polymer-names" / "normalized_polymer_dictionary.json")
    before, after = load_polymers(polymer), load_polymers(workspace.guidelines)
    assert len(after.polymers) > len(before.polymers) + 1000
    assert {key: after.usual[key] for key in before.usual} == before.usual
    assert all(after.polymers[name].smiles == row.smiles for name, row in before.polymers.items())
