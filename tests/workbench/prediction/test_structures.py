import numpy as np
import pytest
from rdkit import Chem

from guidelines.errors import UserError
from guidelines.polymers import load_polymers
from workbench.prediction.features import features
from workbench.prediction.structures import RepeatUnit, read_repeat_unit

SAME = [
    ["*C*", "*CC*", "[*]CCCC[*]", "[*:1]CC[*:2]"],
    ["*CCO*", "*COC*", "*OCCOCC*"],
    ["*CC(*)c1ccccc1", "*C(C*)C1=CC=CC=C1", "*CC(c1ccccc1)CC(*)c1ccccc1"],
    ["*CC(c1ccccc1)C(c1ccccc1)C*"],
    [r"*C/C=C\C*", r"*/C=C\CC*"],
    ["*C/C=C/C*", "*/C=C/CC*"],
    ["*OC(C)C(*)=O", "*O[C@@H](C)C(*)=O", "*C(=O)OC(*)C"],
    ["*OC(=O)c1ccc(cc1)C(=O)OCC*", "*CCOC(=O)c1ccc(C(=O)O*)cc1", "*c1ccc(cc1)C(=O)OCCOC(*)=O"],
    ["*c1ccc(*)cc1", "*c1ccc(-c2ccc(*)cc2)cc1"],
    ["*c1cccc(*)c1"],
    ["*CC(*)C(=O)[O-].[Na+]", "[Na+].*CC(C(=O)[O-])CC(*)C(=O)[O-].[Na+]"],
]


def test_one_polymer_has_one_form_however_it_is_written():
    units = [{read_repeat_unit(smiles) for smiles in spellings} for spellings in SAME]
    assert [len(forms) for forms in units] == [1] * len(SAME)
    assert len(set.union(*units)) == len(SAME)


def test_the_table_s_structures_are_read_alike_in_any_order_of_atoms(polymer):
    for one in list(load_polymers(polymer).polymers.values())[::3]:
        if one.smiles:
            unit = read_repeat_unit(one.smiles)
            (shuffled,) = Chem.MolToRandomSmilesVect(Chem.MolFromSmiles(one.smiles), 1, randomSeed=1)
            assert read_repeat_unit(shuffled) == read_repeat_unit(unit.smiles) == unit, one.name


@pytest.mark.parametrize("spellings", SAME)
def test_features_are_those_of_an_endless_chain(spellings):
    unit = read_repeat_unit(spellings[0])
    cut_elsewhere = RepeatUnit((unit.links[1:] + unit.links[:1]) * 2, unit.ions * 2)
    assert np.hstack(features(cut_elsewhere)) == pytest.approx(np.hstack(features(unit)), abs=1e-6)


@pytest.mark.parametrize(
    ("smiles", "message"),
    [
        ("C=Cc1ccccc1", "two open ends"),
        ("*CC(*)C*", "two open ends"),
        ("*CC.CC*", "two open ends"),
        ("*=CC=*", "single bond"),
        ("**", "single bond"),
        ("C*C*", "single bond"),
        ("*CC(*)c1cccc", "not a valid"),
        ("*CC* Cl", "not a valid"),
        ("*CC*é", "not a valid"),
        ("", "not a valid"),
        ("*" + "C" * 500 + "*", "300 atoms"),
        ("C" * 10**6, "1,000 characters"),
    ],
    ids=lambda text: text[:14],
)
def test_what_is_no_repeat_unit_is_refused(smiles, message):
    with pytest.raises(UserError, match=message):
        read_repeat_unit(smiles)
