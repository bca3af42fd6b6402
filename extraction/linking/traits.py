"""What the words around a mention say about its part in the work, whichever value is being linked."""

import math
import re

from extraction.sentence import Sample
from guidelines.ontology import Role

POLYMERIC = (Role.POLYMER, Role.CLASS)
FORM = re.compile(
    r"\b(?:nano|micro|hydro|aero)?(film|membrane|device|cell|blend|composite|fib(?=er|re)|gel|foam|coating|scaffold"
    r"|electrolyte|resin|elastomer|particle|copolymer)"
)
MEDIA = re.compile(
    r"(?i:water|air|nitrogen|argon|m?ethanol|isopropanol|acetone|acetonitrile|chloroform|toluene|xylene|hexane"
    r"|tetrahydrofuran|(?:o ?- ?|1,2 ?- ?)?(?:di)?chloro(?:benzene|methane)|(?:1,8 ?- ?)?diiodooctane"
    r"|(?:N, ?N ?- ?)?dimethyl ?(?:formamide|acetamide|sulfoxide))"
    r"|THF|DMF|DMAc|DMSO|NMP|(?:o ?- ?|O)?D?CB|DIO|CHCl.{0,5}|(?:N|O|H|CO|CH)[_{ ]*[24]\}?"
)
"""Solvents and gases, which are seldom the sample or a part of it."""

_AUXILIARY = re.compile(r"PC ?_?\{?\d* ?\}? ?BM|IC ?\d* ?BA|(?i:fullerenes?|ferrocene)|ITO|LiF|Ag|Fc|Al|Ca")
"""The usual acceptors, electrodes and standards of devices that are named after their polymer."""
_POLYMER_CODE = re.compile(r"poly|^[A-Za-z]{0,3}-?P")
_ACTS = re.compile(
    r" ?(?:[-–] ?)?(?:based|films?|membranes?|devices?|cells?|blends?|(?:nano)?composites?|samples?|fib(?:er|re)s?"
    r"|(?:co)?polymers?|\w*gels?|exhibit|show|display|possess|ha[sd]\b|have|gave|give|achiev|reach|present|afford)"
)
_INGREDIENT = re.compile(
    r" ?\)? ?(?:[-–] ?)?(?:units?|groups?|moiet|side|segments?|blocks?\b(?! co)|backbone|length|content|loading"
    r"|rings?|cores?|bridge|substrates?|supports?|electrodes?|layers?|additive|substitut|solvent|solution"
    r"|vapou?r|atmosphere|reference|treated|modified|doped|filled|containing|functionali|linked|like|chromophore|atoms?"
    r"|as (?:an? |the )?(?:\w+ )?(?:additive|solvent|acceptor|catalyst|initiator|cross|pore|filler|plastici))"
)
_ADDED = re.compile(
    r"(?:%|phr|\b(?:addition|incorporation|introduction|amount|content|presence) of|adding|containing|with)"
    r"(?: of(?: the(?: same)?)?)? $"
)
_MAJORITY = re.compile(r"(?<![\d.])(?:[6-9]\d|100)(?:\.\d+)? ?(?:(?:wt|mol|vol)\.? ?)?% (?:of )?$")
_REFERENCE = re.compile(
    r"(?:than|compar\w+ (?:to|with)|th(?:at|ose) of|\bvs ?\.?|versus|unlike|(?:similar|superior|relative) to"
    r"|commercial)(?: [a-z]+){0,3} $"
)
_SUBJECT = re.compile(
    r"(?:^|[.,;] |\b(?:that|while|whereas) )(?:the |an? |for )?(?:(?:blend|mixture|composite)s? of )?(?:[a-z]+ed )?$"
)


def traits_of(text: str, sample: Sample, has_polymer: bool) -> dict[str, float]:
    """Where an abstract names no polymer at all, no material is at a disadvantage."""
    material = sample.main.material
    lead = text[max(sample.start - 40, 0) : sample.start].lower()
    written = text[sample.main.start : sample.main.end]
    traits = {"mentions": math.log(len(material.mentions))}
    if has_polymer:
        traits[material.role.value] = 1
    if material.normalized or (material.role in POLYMERIC and _POLYMER_CODE.search(written)):
        traits["named like a polymer"] = 1
    if material.role is Role.MATERIAL and lead.endswith(("pure ", "pristine ", "neat ", "bare ")):
        traits["neat filler"] = 1
    if len(sample.parts) > 1 or ":" in written or "/" in written:
        traits["mixture"] = 1
    if MEDIA.fullmatch(written):
        traits["medium"] = 1
    elif has_polymer and _AUXILIARY.fullmatch(written):
        traits["auxiliary"] = 1
    if _INGREDIENT.match(text, sample.end) or (_ADDED.search(lead[-22:]) and not _MAJORITY.search(lead[-22:])):
        traits["ingredient"] = 1
    elif _ACTS.match(text, sample.end) or lead.endswith("based on "):
        traits["acts"] = 1
    if lead.endswith(" and "):
        traits["second of two"] = 1
    elif _SUBJECT.search(lead[-24:]):
        traits["subject"] = 1
    if lead.endswith(("without ", "absence of ")):
        traits["absent"] = 1
    if _REFERENCE.search(lead):
        traits["reference"] = 1
    return traits


def form_of(text: str, sample: Sample) -> str | None:
    """The "membrane" of "PVDF hollow membranes"."""
    words = text[sample.end : sample.end + 30].split(maxsplit=2)[:2]
    found = FORM.search(" ".join(words))
    return found[1] if found else None
