import pytest

BACKBONES = {"*CC(*)C(=O)O{}": 290, "*CC(*)(C)C(=O)O{}": 390, "*CC(*)c1ccc({})cc1": 370, "*CC(*)O{}": 250}


@pytest.fixture
def series():
    """Made-up values that fall as the side chain grows."""
    return [(smiles.format("C" * n), top - 60 * n**0.5) for smiles, top in BACKBONES.items() for n in range(1, 8)]


@pytest.fixture
def series_file(series, tmp_path):
    path = tmp_path / "series.csv"
    rows = "".join(f"{n},<b>polymer {n}</b>,{smiles},{value}\n" for n, (smiles, value) in enumerate(series))
    path.write_text(",Polymer,SMILES,Tg (K)\n" + rows)
    return path
