"""Adding, changing and merging labels in the draft.

A label's old names stay as its aliases. Stored spans, models, dictionaries and Label Studio all follow aliases, so
none of them is rewritten and no work is lost.
"""

import re
from collections.abc import Iterable

from pydantic import ValidationError

from guidelines.errors import UserError
from guidelines.ontology import Label, Ontology, Role
from workbench.guidelines.drafts import change_draft
from workbench.guidelines.sections import appended, renamed, with_section, without_section
from workbench.store.guidelines import Content
from workbench.workspace import Workspace

LONGEST_NAME = 60
_RULES = {
    "name": "A label's name has letters, digits and _ . - but no spaces",
    "role": f"A label's role is one of {', '.join(Role)}",
    "colour": "A colour is written like #1f77b4",
}


def require_label(ontology: Ontology, spelling: str) -> Label:
    for label in ontology.labels:
        if label.name == ontology.resolve(spelling):
            return label
    raise UserError(f"There is no label {spelling}. Choose one of {', '.join(ontology.names)}.")


def add_label(workspace: Workspace, author: str, name: str, **fields: str) -> None:
    label = _label(name=name, **fields)

    def add(content: Content) -> Content:
        _check_free(content.ontology, label.name)
        ontology = _with_labels(content.ontology, [*content.ontology.labels, label])
        return Content(ontology, with_section(content.text, ontology, label))

    change_draft(workspace, author, f"Added the label {label.name}", add)


def edit_label(workspace: Workspace, author: str, spelling: str, **fields: str) -> None:
    """`fields` may hold a new name, role, description or colour."""

    def edit(content: Content) -> Content:
        ontology = content.ontology
        old = require_label(ontology, spelling)
        new = _label(**old.model_dump() | fields)
        text = content.text
        if new.name != old.name:
            _check_free(ontology, new.name, old.name)
            aliases = [alias for alias in (old.name, *old.aliases) if alias.casefold() != new.name.casefold()]
            new = _label(**new.model_dump() | {"aliases": aliases})
            text = renamed(text, ontology, old.name, new.name)
        return Content(_with_labels(ontology, (new if one == old else one for one in ontology.labels)), text)

    name = fields.get("name", spelling).strip()
    change_draft(workspace, author, f"Changed {name}" if name == spelling else f"Renamed {spelling} to {name}", edit)


def merge_labels(workspace: Workspace, author: str, spelling: str, into: str) -> None:
    def merge(content: Content) -> Content:
        ontology = content.ontology
        gone, target = require_label(ontology, spelling), require_label(ontology, into)
        if gone == target:
            raise UserError(f"{spelling} and {into} are one label already.")
        text, rules = without_section(content.text, ontology, gone.name)
        text = renamed(appended(text, ontology, target, rules) if rules else text, ontology, gone.name, target.name)
        joined = _label(**target.model_dump() | {"aliases": (*target.aliases, gone.name, *gone.aliases)})
        labels = (joined if one == target else one for one in ontology.labels if one != gone)
        return Content(_with_labels(ontology, labels), text)

    change_draft(workspace, author, f"Merged {spelling} into {into}", merge)


def _label(**fields: object) -> Label:
    tidy = {key: re.sub(r"[\s\x00-\x1f]+", " ", one).strip() for key, one in fields.items() if isinstance(one, str)}
    if len(tidy["name"]) > LONGEST_NAME:
        raise UserError(f"A label's name may have {LONGEST_NAME} characters. Put the rest in its description.")
    try:
        return Label.model_validate(fields | tidy)
    except ValidationError as error:
        fault = error.errors()[0]
        raise UserError(
            f"{_RULES.get(str(fault['loc'][0]), fault['msg'])}, so {fault['input']!r} will not do."
        ) from error


def _check_free(ontology: Ontology, name: str, own: str | None = None) -> None:
    if (taken := ontology.resolve(name)) not in (None, own):
        raise UserError(f"The name {name} stands for the label {taken}. Choose another, or merge the two labels.")


def _with_labels(ontology: Ontology, labels: Iterable[Label]) -> Ontology:
    return Ontology.model_validate({**ontology.model_dump(), "labels": tuple(labels)})
