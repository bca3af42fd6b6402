"""From answers to groups. A yes joins two groups, unless a no or two standard names stand between them."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from extraction.entities import EntityNamer
from workbench.store.synonyms import Answer, Group, Member, all_answers
from workbench.synonyms.names import Node, extracted_names, namer_of, own_spellings
from workbench.workspace import Workspace


class Grouping:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.answers: dict[frozenset[Node], Answer] = {}
        """The one that stands for each pair."""
        self.held: dict[int, str] = {}
        """Why a yes has no effect. That happens when a table changes after the answer."""
        self._names: dict[Node, str] = {}
        self._leader: dict[Node, Node] = {}
        # The rest are by each group's leader.
        self._members: dict[Node, list[Node]] = {}
        self._standard: dict[Node, str] = {}
        self._yeses: dict[Node, list[Answer]] = defaultdict(list)
        self._noes: dict[Node, dict[int, Answer]] = defaultdict(dict)
        yeses = []
        for answer in all_answers(workspace.db):
            if not answer.undone_by and (label := workspace.guidelines.ontology.resolve(answer.label)):
                one, other = self.node(label, answer.one), self.node(label, answer.other)
                self.answers[frozenset((one, other))] = answer
                if answer.verdict == "no":
                    self._noes[one][answer.key] = self._noes[other][answer.key] = answer
                elif answer.verdict == "yes":
                    yeses.append((answer, one, other))
        for answer, one, other in yeses:
            if obstacle := self.obstacle(one, other):
                self.held[answer.key] = obstacle
            else:
                self._join(answer, self.leader(one), self.leader(other))

    @cached_property
    def _namer(self) -> EntityNamer:
        return namer_of(self._workspace)

    def node(self, label: str, name: str) -> Node:
        node = Node(label, self._namer.identity(label, name))
        if node not in self._names:
            self._names[node] = name
            if standard := self._namer.standard(label, name):
                self._standard[node] = standard
        return node

    def leader(self, node: Node) -> Node:
        return self._leader.get(node, node)

    def yeses(self, node: Node) -> list[Answer]:
        """Those that hold its group together."""
        return sorted(self._yeses.get(self.leader(node), ()))

    def companions(self, node: Node) -> list[str]:
        """The other names in its group."""
        return [self._names[member] for member in self._members.get(self.leader(node), ()) if member != node]

    def obstacle(self, one: Node, other: Node) -> str | None:
        """Why their groups cannot be joined, and what to do about it."""
        one, other = self.leader(one), self.leader(other)
        if one == other:
            return None
        if one in self._standard and other in self._standard:
            return (
                f"{self._standard[one]} and {self._standard[other]} are two standard names or formulae. "
                "If they are one thing, say so in the guidelines' tables."
            )
        if one in self._noes and other in self._noes and (keys := self._noes[one].keys() & self._noes[other].keys()):
            return f"{in_words(self._noes[one][min(keys)])}. Undo that answer if it is wrong."
        return None

    def is_open(self, one: Node, other: Node) -> bool:
        """Whether no answer settles the pair, directly or through the groups."""
        is_apart = self.leader(one) != self.leader(other)
        return is_apart and frozenset((one, other)) not in self.answers and not self.obstacle(one, other)

    def groups(self) -> Iterator[Group]:
        """Each takes its standard name if it has one, which keeps its class, SMILES or unit; else its commonest."""
        extracted = extracted_names(self._workspace, self._leader)
        for leader, nodes in self._members.items():
            members = []
            for node in nodes:
                name, abstracts = self._names[node], 0
                standard = self._namer.standard(node.label, name)
                if found := extracted.get(node):
                    name = next((one.text for one in own_spellings(self._namer, node, found)), name)
                    abstracts = found.abstracts
                members.append(Member(node.identity, standard or name, abstracts, bool(standard)))
            members.sort(key=lambda member: (-member.abstracts, -len(member.name), member.name))
            yield Group(leader.label, self._standard.get(leader, members[0].name), tuple(members))

    def _join(self, answer: Answer, one: Node, other: Node) -> None:
        if one != other:
            one, other = sorted((one, other), key=lambda leader: -len(self._members.get(leader, ())))
            joining = self._members.pop(other, [other])
            self._members.setdefault(one, [one]).extend(joining)
            self._leader |= dict.fromkeys((one, *joining), one)
            self._yeses[one] += self._yeses.pop(other, [])
            self._noes[one] |= self._noes.pop(other, {})
            if other in self._standard:
                self._standard[one] = self._standard.pop(other)
        self._yeses[one].append(answer)


def in_words(answer: Answer) -> str:
    said = {"yes": "said that {} is {}", "no": "said that {} is not {}", "unsure": "could not tell whether {} is {}"}
    quoted = said[answer.verdict].format(f"“{answer.one}”", f"“{answer.other}”")
    return f"In answer {answer.key}, {answer.curator} {quoted}"
