import pytest
from rdkit import Chem
from rdkit.Chem.rdMolDescriptors import CalcMolFormula

from guidelines.dictionaries import load_terms
from guidelines.polymers import POLYMERS_FILE, Polymer, PolymerTable, load_polymers, read_polymers
from guidelines.spelling import name_key


@pytest.fixture(scope="module")
def table(polymer):
    return load_polymers(polymer)


def test_the_table_is_large_and_each_row_is_its_own_polymer(polymer, table):
    rows = list(read_polymers(polymer.folder / POLYMERS_FILE))
    assert len([row for row in rows if row.smiles]) >= 300
    assert [row.name for row in rows if table.find(row.name) != row or not row.polymer_class] == []


def test_only_these_abbreviations_are_ambiguous(table):
    assert {key for key, names in table.usual.items() if len(names) > 1} == {"PI", "PEA", "PHPMA", "PPO", "PPE", "PEI"}


def test_each_repeat_unit_parses_and_has_two_ends(table):
    for row in table.polymers.values():
        if row.smiles:
            unit = Chem.MolFromSmiles(row.smiles)
            assert unit is not None and not row.family, row.name
            assert [atom.GetDegree() for atom in unit.GetAtoms() if atom.GetAtomicNum() == 0] == [1, 1], row.name


@pytest.mark.parametrize(
    ("name", "formula"),
    [
        ("PMMA", "C5H8O2"),
        ("PET", "C10H8O4"),
        ("PA66", "C12H22N2O2"),
        ("PC", "C16H14O3"),
        ("PEEK", "C19H12O3"),
        ("polysulfone", "C27H22O4S"),
        ("Ultem", "C37H24N2O6"),
        ("Kapton", "C22H10N2O5"),
        ("P3HT", "C10H14S"),
        ("PTB7", "C41H53FO4S4"),
        ("chitin", "C8H13NO5"),
    ],
)
def test_repeat_units_have_their_textbook_formulae(table, name, formula):
    assert CalcMolFormula(Chem.MolFromSmiles(table.find(name).smiles)).replace("*2", "") == formula


def test_a_later_table_changes_only_what_it_says():
    first = [Polymer("poly(a)", "vinyl", "*CC*", ("PXA", "PXB")), Polymer("poly(b)")]
    table = PolymerTable([first, [Polymer("Poly(a)", smiles="*CO*"), Polymer("poly(b)", synonyms=("PXB",))]])
    assert (table.find("PXA").polymer_class, table.find("PXA").smiles) == ("vinyl", "*CO*")
    assert table.find("PXB").name == "poly(b)"


def test_no_starter_term_has_two_labels(polymer):
    labels = {}
    for term in load_terms(polymer):
        labels.setdefault((name_key(term.text), term.open_start), set()).add(term.label)
    assert {key: found for key, found in labels.items() if len(found) > 1} == {}
