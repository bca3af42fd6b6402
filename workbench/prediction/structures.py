"""Repeat units. One polymer has one form here, wherever its chain was cut and however many units were written."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from rdkit import Chem, rdBase

from guidelines.errors import UserError

LONGEST_SMILES = 1000
MOST_ATOMS = 300
EXAMPLE = "such as *CC(*)c1ccccc1 for polystyrene"
HEAD, TAIL = 1, 2
"""The isotope numbers that tell a piece's two open ends apart."""


@dataclass(frozen=True)
class RepeatUnit:
    links: tuple[str, ...]
    """The shortest stretch that repeats, cut at each single bond of the backbone that is in no ring."""
    ions: tuple[str, ...]
    """Counter-ions, which are not bound to the chain."""

    @property
    def smiles(self) -> str:
        unit = _joined(self.links)
        for end in _open_ends(unit):
            end.SetIsotope(0)
        return ".".join([Chem.MolToSmiles(unit), *self.ions])

    @property
    def elements(self) -> set[str]:
        return {atom.GetSymbol() for atom in self.chain(1).GetAtoms()} - {"*"}

    def chain(self, units: int) -> Chem.Mol:
        """Both ends stay open."""
        chain = _joined(self.links * units)
        for ion in self.ions * units:
            chain = Chem.CombineMols(chain, Chem.MolFromSmiles(ion))
        Chem.SanitizeMol(chain)
        return chain


def read_repeat_unit(smiles: str) -> RepeatUnit:
    """Tacticity and chirality are dropped, since the features cannot see them. Cis and trans are kept."""
    molecule = _parsed(smiles.strip())
    parts = Chem.GetMolFrags(molecule, asMols=True)
    unit = max(parts, key=lambda part: len(_open_ends(part)))
    ends = _open_ends(unit)
    if len(_open_ends(molecule)) != 2 or len(ends) != 2:
        raise UserError(f"{smiles} is not one repeat unit with two open ends. Mark each end with *, {EXAMPLE}.")
    bonds = [bond for end in ends for bond in end.GetBonds()]
    if unit.GetNumAtoms() == 2 or [bond.GetBondType() for bond in bonds] != [Chem.BondType.SINGLE] * 2:
        raise UserError(f"In {smiles}, each * must be joined to one atom by a single bond. Cut the chain at one.")
    ends[0].SetIsotope(HEAD)
    ends[1].SetIsotope(TAIL)
    links = _links(unit)
    ions = sorted(Chem.MolToSmiles(part) for part in parts if part is not unit)
    forward, backward = [_written(link) for link in links], [_written(_turned(link)) for link in reversed(links)]
    times = next(n for n in range(len(links), 0, -1) if _repeats(forward, n) and ions == sorted(ions[::n] * n))
    period = len(links) // times
    readings = ((way * 2)[first : first + period] for way in (forward, backward) for first in range(period))
    return RepeatUnit(tuple(min(readings)), tuple(ions[::times]))


def backbone(chain: Chem.Mol) -> list[int]:
    """The atoms on the shortest way from one open end to the other, those included."""
    head, tail = sorted(_open_ends(chain), key=lambda end: end.GetIsotope())
    return list(Chem.GetShortestPath(chain, head.GetIdx(), tail.GetIdx()))


def _parsed(smiles: str) -> Chem.Mol:
    if len(smiles) > LONGEST_SMILES:
        raise UserError(f"A SMILES may have {LONGEST_SMILES:,} characters, and this has {len(smiles):,}.")
    # RDKit would read up to a space or a character that is not ASCII, and pass over the rest.
    is_one_word = smiles.isascii() and smiles.isprintable() and len(smiles.split()) == 1
    with rdBase.BlockLogs():
        molecule = Chem.MolFromSmiles(smiles) if is_one_word else None
    if molecule is None:
        raise UserError(
            f"“{smiles}” is not a valid SMILES. Check its brackets, ring numbers and valences, and write the "
            f"repeat unit with * at each end, {EXAMPLE}."
        )
    if molecule.GetNumAtoms() > MOST_ATOMS:
        raise UserError(f"A repeat unit may have {MOST_ATOMS} atoms besides hydrogen. Write one unit, not a chain.")
    for atom in molecule.GetAtoms():
        atom.SetAtomMapNum(0)
        atom.SetIsotope(0)
        atom.SetChiralTag(Chem.ChiralType.CHI_UNSPECIFIED)
    return Chem.MolFromSmiles(Chem.MolToSmiles(molecule))


def _open_ends(molecule: Chem.Mol) -> list[Chem.Atom]:
    return [atom for atom in molecule.GetAtoms() if not atom.GetAtomicNum()]


def _links(unit: Chem.Mol) -> list[Chem.Mol]:
    path = backbone(unit)[1:-1]
    bonds = [(before, unit.GetBondBetweenAtoms(before, after)) for before, after in pairwise(path)]
    cuts = [
        (first, bond) for first, bond in bonds if bond.GetBondType() == Chem.BondType.SINGLE and not bond.IsInRing()
    ]
    if not cuts:
        return [unit]
    labels = [(HEAD, TAIL) if bond.GetBeginAtomIdx() == first else (TAIL, HEAD) for first, bond in cuts]
    cut = Chem.FragmentOnBonds(unit, [bond.GetIdx() for _, bond in cuts], dummyLabels=labels)
    pieces = zip(Chem.GetMolFrags(cut), Chem.GetMolFrags(cut, asMols=True), strict=True)
    place = {atom: position for position, atom in enumerate(path)}
    return [link for _, link in sorted(pieces, key=lambda piece: max(place.get(atom, 0) for atom in piece[0]))]


def _turned(link: Chem.Mol) -> Chem.Mol:
    turned = Chem.Mol(link)
    for end in _open_ends(turned):
        end.SetIsotope(HEAD + TAIL - end.GetIsotope())
    return turned


def _written(link: Chem.Mol) -> str:
    """Read again first, so that nothing is left of what RDKit knew about the uncut unit."""
    return Chem.MolToSmiles(Chem.MolFromSmiles(Chem.MolToSmiles(link)))


def _repeats(links: list[str], times: int) -> bool:
    return links == links[: len(links) // times] * times


def _joined(links: Sequence[str]) -> Chem.Mol:
    apart = Chem.Mol()
    for position, link in enumerate(links):
        piece = Chem.MolFromSmiles(link)
        for end in _open_ends(piece):
            joint = position + (end.GetIsotope() == TAIL)
            end.SetAtomMapNum(joint % len(links))  # Ends with the same number are joined; 0 is no number.
        apart = Chem.CombineMols(apart, piece)
    joined = Chem.molzip(apart)
    Chem.SanitizeMol(joined)
    return joined
