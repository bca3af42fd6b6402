"""Numbers that describe an endless chain.

A descriptor of the repeat unit alone would depend on where the chain was cut and on what closes its ends. So each
feature here is what one more unit adds to a chain, for each of its atoms.
"""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from rdkit import Chem, rdBase
from rdkit.Chem import rdFingerprintGenerator
from rdkit.Chem import rdMolDescriptors as descriptors

from workbench.prediction.structures import RepeatUnit, backbone

VERSION = f"1, RDKit {rdBase.rdkitVersion}"
"""Stored features of another version are made again."""
REACH = 3
"""No feature sees further than this many bonds from an atom."""
FINGERPRINT_SIZE = 1024

_morgan = rdFingerprintGenerator.GetMorganGenerator(radius=1, fpSize=FINGERPRINT_SIZE)
_ADDITIVE: tuple[Callable[[Chem.Mol], object], ...] = (
    descriptors.CalcExactMolWt,
    descriptors.CalcCrippenDescriptors,
    descriptors.CalcTPSA,
    descriptors.CalcLabuteASA,
    descriptors.CalcHallKierAlpha,
    descriptors.CalcNumHBA,
    descriptors.CalcNumHBD,
    descriptors.CalcNumHeteroatoms,
    descriptors.CalcNumAmideBonds,
    descriptors.CalcNumAromaticRings,
    descriptors.CalcNumAliphaticRings,
    descriptors.CalcNumHeterocycles,
    descriptors.CalcChi0n,
    descriptors.CalcChi1n,
    descriptors.CalcChi2n,
    descriptors.CalcChi3n,
    descriptors.SMR_VSA_,
    descriptors.SlogP_VSA_,
)

Vector = NDArray[np.float64]


def features(unit: RepeatUnit) -> tuple[Vector, Vector, Vector]:
    """The shape of the backbone and its side groups, RDKit's additive descriptors, and Morgan counts."""
    units = max(2, math.ceil(2 * REACH / len(unit.links)))
    shorter, longer = unit.chain(units), unit.chain(units + 1)
    atoms = longer.GetNumAtoms() - shorter.GetNumAtoms()

    def per_atom(count: Callable[[Chem.Mol], Vector]) -> Vector:
        # Rounded, or the noise in a feature that no polymer has would be scaled up like any other difference.
        return np.round((count(longer) - count(shorter)) / atoms, 9)

    return per_atom(_shape), per_atom(_descriptors), np.sqrt(per_atom(_fingerprint))


def _descriptors(chain: Chem.Mol) -> Vector:
    return np.hstack([np.asarray(descriptor(chain), float) for descriptor in _ADDITIVE])


def _fingerprint(chain: Chem.Mol) -> Vector:
    return np.asarray(_morgan.GetCountFingerprintAsNumPy(chain), float)


def _shape(chain: Chem.Mol) -> Vector:
    """What makes a chain stiff or supple, counted apart for the backbone (with its rings) and the side groups."""
    path = backbone(chain)
    main = set(path)
    rings = [set(ring) for ring in chain.GetRingInfo().AtomRings()]
    while touching := [ring for ring in rings if 1 < len(ring & main) < len(ring)]:
        main = main.union(*touching)
    counts = np.zeros((2, 9))
    for atom in chain.GetAtoms():
        degree, is_open = atom.GetDegree(), not atom.IsInRing()
        counts[int(atom.GetIdx() in main), :7] += (
            1,
            atom.GetIsAromatic(),
            not is_open,
            is_open and degree == 2 and atom.GetAtomicNum() == 6,
            is_open and degree == 2 and atom.GetAtomicNum() != 6,
            degree == 3,
            degree > 3,
        )
    for bond in chain.GetBonds():
        ends = bond.GetBeginAtom(), bond.GetEndAtom()
        turns = bond.GetBondType() == Chem.BondType.SINGLE and not bond.IsInRing()
        counts[int(all(end.GetIdx() in main for end in ends)), 7:] += (
            turns and all(end.GetDegree() > 1 for end in ends),
            bond.GetStereo() in (Chem.BondStereo.STEREOZ, Chem.BondStereo.STEREOCIS),
        )
    return np.append(counts, len(path))
