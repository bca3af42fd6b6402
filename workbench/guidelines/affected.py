"""The earlier abstracts that a change of the guidelines may affect."""

import hashlib
import json
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property

from pydantic_core import from_json

from annotation.preannotation.definitions import occurrences
from guidelines.dictionaries import Term
from guidelines.ontology import Ontology
from guidelines.spelling import is_abbreviation
from workbench.guidelines.examples import Example, examples_in
from workbench.guidelines.sections import lines_by_label, mention, renamed
from workbench.guidelines.versions import previous_content
from workbench.store.current_rows import current_versions, in_force
from workbench.store.guidelines import Content, Version, all_versions, stamps_labelled_under
from workbench.store.rounds import out_for_relabelling
from workbench.workspace import Workspace

Stretch = tuple[int, int]


@dataclass(frozen=True)
class Cause:
    """One part of a change. With neither a label nor an example, it touches every abstract."""

    title: str
    likely: bool
    """Whether its abstracts are chosen unless the curator says otherwise."""
    label: str | None = None
    example: Example | None = None

    @property
    def id(self) -> str:
        return hashlib.sha256(self.title.encode()).hexdigest()[:6]


@dataclass
class Earlier:
    """A labelled abstract, with the spans of each version in force as JSON."""

    key: int
    id: str
    text: str
    versions: list[str]

    @cached_property
    def lower(self) -> str:
        return _lower(self.text)

    @cached_property
    def labels(self) -> set[str]:
        """As they were spelled at the time, with JSON's escapes. A name holds no quotation marks."""
        return {name for spans in self.versions for name in spans.split('"')[1::2]}

    @cached_property
    def spans(self) -> list[list[tuple[int, int, str]]]:
        return [from_json(spans) for spans in set(self.versions)]


@dataclass(frozen=True)
class Affected:
    abstracts: dict[int, Earlier]
    places: dict[Cause, dict[int, Stretch | None]]
    """For each cause its abstracts, each with the place of the example in it."""
    out: int
    """Left out because they wait for relabelling already."""

    def ticked(self, ids: Collection[str] | None) -> list[Cause]:
        return [cause for cause in self.places if (cause.likely if ids is None else cause.id in ids)]

    def chosen(self, ids: Collection[str] | None = None, words: str = "", without: Collection[int] = ()) -> list[int]:
        """Those of the causes with these ids, by default the likely ones, whose text has the words."""
        keys = {key for cause in self.ticked(ids) for key in self.places[cause]}.difference(without)
        return sorted(key for key in keys if _lower(words.strip()) in self.abstracts[key].lower)


def affected_by_version(workspace: Workspace, version: Version) -> Affected:
    """Abstracts that have been labelled under this version or a later one are done."""
    previous = previous_content(workspace, version)
    since = {one.stamp for one in all_versions(workspace.db) if one.number >= version.number}
    return _affected(workspace, previous, version.content, workspace.guidelines.ontology, since)


def affected_by_draft(workspace: Workspace, current: Content, draft: Content) -> Affected:
    return _affected(workspace, current, draft, draft.ontology, ())


def causes(old: Content, new: Content) -> Iterator[Cause]:
    """Renaming and merging give none, since stored spans follow them."""
    text, ontology = old.text, new.ontology
    for name in old.ontology.names:
        if (present := ontology.resolve(name)) and present != name:
            text = renamed(text, old.ontology, name, present)
    before, after = lines_by_label(text, ontology), lines_by_label(new.text, ontology)
    general = set(before[None]) ^ set(after[None])
    for label in ontology.labels:
        name = label.name
        described = [one.description for one in old.ontology.labels if ontology.resolve(one.name) == name]
        if not described:
            yield Cause(f"All, since none was checked for the new label {name}", likely=True)
        examples = list(_new_examples(before[name], after[name]))
        for example in examples:
            rule = f"Against the new example that “{example.wording}” is {'' if example.keep else 'not '}{name}"
            yield Cause(f"With “{example.wording}”" if example.keep is None else rule, True, name, example)
        changed = set(before[name]) ^ set(after[name])
        rules = [line for line in changed if line in before[name] or not _is_example(line)]
        rules += filter(mention(name).search, general)
        if described and (rules or label.description not in described):
            yield Cause(f"With {name} spans, whose rules changed", True, name)
        elif described and changed:
            yield Cause(f"With any {name} span", False, name)
    for example in _new_examples(before[None], after[None]):
        yield Cause(f"With “{example.wording}”", True, example=Example(example.wording, None))
    if general:
        yield Cause("All, since general rules changed", likely=False)


def _new_examples(before: list[str], after: list[str]) -> Iterator[Example]:
    known = {example for line in before if line not in after for example in examples_in(line)}
    added = (example for line in after if line not in before for example in examples_in(line))
    yield from (example for example in dict.fromkeys(added) if example not in known)


def _is_example(line: str) -> bool:
    return line.startswith(("- ", "* ", "| ")) and any(example.keep is not None for example in examples_in(line))


def _affected(workspace: Workspace, old: Content, new: Content, ontology: Ontology, since: Collection[str]) -> Affected:
    found = sorted({cause.id: cause for cause in causes(old, new)}.values(), key=lambda cause: not cause.likely)
    abstracts = _earlier_abstracts(workspace, since) if found else {}
    places = {cause: dict(_places(cause, abstracts.values(), ontology)) for cause in found}
    out = {key for key in out_for_relabelling(workspace.db) if any(key in keys for keys in places.values())}
    places = {cause: {key: at for key, at in keys.items() if key not in out} for cause, keys in places.items()}
    return Affected(abstracts, places, len(out))


def _earlier_abstracts(workspace: Workspace, since: Collection[str]) -> dict[int, Earlier]:
    connection = workspace.db.conn
    texts = connection.execute("select key, id, text from documents where key in (select document from annotations)")
    named = {key: (id, text) for key, id, text in texts}
    done = {key for key, stamps in stamps_labelled_under(workspace.db).items() if not stamps.isdisjoint(since)}
    return {
        key: Earlier(key, *named[key], [version.spans for version in in_force(versions)])
        for key, versions in current_versions(workspace.db)
        if key in named and key not in done
    }


def _places(cause: Cause, abstracts: Collection[Earlier], ontology: Ontology) -> Iterator[tuple[int, Stretch | None]]:
    name = ontology.resolve(cause.label or "")
    # A name that changed only its letter case leaves no alias, so the stored spellings are asked for their label.
    stored = set().union(*(found.labels for found in abstracts)) if name else ()
    marks = {mark: spelling for mark in stored if ontology.resolve(spelling := json.loads(f'"{mark}"')) == name}
    if cause.example:
        yield from _example_places(cause.example, set(marks.values()), abstracts)
    elif cause.label:
        yield from ((found.key, None) for found in abstracts if not found.labels.isdisjoint(marks))
    else:
        yield from ((found.key, None) for found in abstracts)


def _example_places(
    example: Example, spellings: Collection[str], abstracts: Collection[Earlier]
) -> Iterator[tuple[int, Stretch]]:
    """Where the wording stands, and somebody labelled it otherwise than the example says."""
    exact = is_abbreviation(example.wording)
    term = Term(example.wording if exact else _lower(example.wording), None)
    for found in abstracts:
        for hit in occurrences(found.text if exact else found.lower, term.text, term):
            if example.keep is None or any(
                any(start == hit.start and end == hit.end and label in spellings for start, end, label in spans)
                != example.keep
                for spans in found.spans
            ):
                yield found.key, (hit.start, hit.end)
                break


def _lower(text: str) -> str:
    """With the same offsets. Only the dotted capital I would become two characters."""
    return text.replace("İ", "i").lower()
