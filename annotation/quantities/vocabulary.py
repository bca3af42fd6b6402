"""The symbols and words that stand for units, each with the name by which the unit registry knows it."""

# Each symbol with the prefixes that materials science puts on it. Allowing all of them would read "am" and "as".
_PREFIXED = {
    "m": "kcdmμnpf", "g": "kmμnp", "s": "mμnpf", "A": "kMmμnp", "K": "mμ", "mol": "kmμnp", "L": "dmμn",
    "Pa": "GMkhmT", "bar": "Mkm", "N": "kcmμnp", "J": "GMkmμnp", "W": "GMkmμnp", "eV": "GMkmμ", "cal": "k",
    "V": "GMkmμn", "S": "kMmμnp", "F": "mμnp", "C": "mμnp", "Hz": "TGMkm", "T": "mμ", "M": "mμnpf",
    "Da": "kM", "eq": "mμ", "Oe": "k", "Gy": "kM", "Torr": "m", "P": "c", "St": "c", "H": "mμn",
}  # fmt: skip
_SPELLINGS = {
    "degC": "°C|oC|degC|°c|Celsius|celsius",
    "degF": "°F|degF",
    "K": "°K|kelvin|Kelvin|kelvins",
    "degree": "°|deg|degree|degrees",
    "percent": "%|percent|pct",
    "permille": "‰",
    "ohm": "Ω|Omega|ohm|Ohm|ohms|Ohms",
    "sq": "sq|square|□|◻|☐",
    "angstrom": "Å|angstrom|Angstrom|angstroms|Angstroms",
    "um": "um|mum|microm|micron|microns|micrometer|micrometers|micrometre|micrometres",
    "nm": "nanometer|nanometers|nanometre|nanometres",
    "mm": "millimeter|millimeters|millimetre|millimetres",
    "m": "meter|meters|metre|metres",
    "g": "gm|gram|grams",
    "kg": "Kg",
    "s": "sec|second|seconds",
    "min": "min|mins|minute|minutes",
    "h": "h|hr|hrs|hour|hours",
    "day": "d|day|days",
    "week": "week|weeks",
    "month": "month|months",
    "year": "yr|year|years",
    "mol": "mole|moles",
    "mmol": "mmole",
    "L": "l|liter|liters|litre|litres",
    "dL": "dl",
    "mL": "ml|cc",
    "uL": "μl",
    "Da": "Dalton|dalton|Daltons|daltons|amu",
    "kDa": "KDa|kD|kda|kilodalton|kilodaltons",
    "eq": "equiv",
    "meq": "mequiv|mEq|mequ|mequivalent|mequivalents|milliequivalents",
    "S": "mho|siemens|Siemens",
    "V": "volt|volts",
    "eV": "ev",
    "kPa": "KPa|Kpa|kpa",
    "MPa": "Mpa|megapascal|megapascals",
    "GPa": "Gpa|gigapascal|gigapascals",
    "kJ": "KJ",
    "kcal": "Kcal",
    "kV": "KV",
    "kW": "KW",
    "kHz": "KHz",
    "kohm": "kΩ|KΩ|kohm|kOhm",
    "Mohm": "MΩ|Mohm|MOhm",
    "Gohm": "GΩ",
    "mohm": "mΩ|mohm|mOhm",
    "uohm": "μΩ",
    "torr": "Torr|torr",
    "mtorr": "mTorr",
    "T": "Tesla|tesla",
    "bar": "bars",
    "P": "poise",
    "cP": "cps|centipoise",
    "dyn": "dyn|dyne|dynes",
    "Barrer": "Barrer|barrer|Barrers|barrers",
    "GPU": "GPU|gpu|GPUs",
    "cycle": "cycle|cycles",
    "decade": "dec|decade",
}
_AS_WRITTEN = "atm psi ksi mmHg cmHg erg cd lm lux dB ppm ppb rpm rad phr LMH emu tex dtex denier kgf RIU"

SYMBOLS = {
    **{prefix + base: prefix.replace("μ", "u") + base for base, prefixes in _PREFIXED.items() for prefix in prefixes},
    **{f"u{base}": f"u{base}" for base, prefixes in _PREFIXED.items() if "μ" in prefixes and base != "s"},
    **{symbol: symbol for symbol in (*_PREFIXED, *_AS_WRITTEN.split())},
    **{spelling: name for name, spellings in _SPELLINGS.items() for spelling in spellings.split("|")},
}
"""The reading to prefer for each spelling."""

DOUBTFUL = {
    "°": ("degC",),
    "deg": ("degC",),
    "degree": ("degC",),
    "degrees": ("degC",),
    "C": ("degC",),
    "K": ("kDa",),
    "k": ("kDa", "K"),
    "M": ("m", "MDa"),
    "H": ("h",),
    "A": ("angstrom",),
    "v": ("V",),
    "w": ("W",),
    "mw": ("mW",),
    "mv": ("mV",),
    "ma": ("mA",),
    "ms": ("mS",),
    "s": ("S",),
    "mpa": ("MPa",),
    "gpa": ("GPa",),
    "pa": ("Pa",),
    "kj": ("kJ",),
    "Kj": ("kJ",),
    "cp": ("cP",),
    "G": ("gauss",),
}
"""Readings that count only when a property expects their dimension."""

JOINED = frozenset({"Wh", "mWh", "μWh", "kWh", "Ah", "mAh", "μAh", "Ωcm", "Ωm", "mΩcm", "μΩcm", "kΩcm", "mPas", "Pas"})
"""Products that are written as one word even with no exponent or slash to show that they are units."""

TRAILING = frozenset(
    {"h", "hr", "s", "sec", "min", "day", "d", "m", "cm", "mm", "μm", "K", "°C", "Pa", "kPa", "MPa", "bar", "atm"}
    | {"mmHg", "cmHg", "g", "kg", "mol", "sq"}
)
"""Symbols that may end a product after a space, with no exponent of their own, as in "Pa s" and "L/m2 h"."""

SHARES = frozenset({"wt%", "mol%", "vol%", "at%", "phr"})
"""Units of a component's share in a formulation."""
