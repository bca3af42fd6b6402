"""Which mentions in an abstract are one material, and what its standard name is."""

from extraction.materials.resolver import Material, MaterialResolver

__all__ = ["Material", "MaterialResolver"]
