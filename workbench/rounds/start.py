"""Starting a round: choose, suggest, deal and push."""

import math
import random
from collections.abc import Mapping, Sequence

from annotation.dealing import deal
from annotation.documents import Document, Span
from annotation.preannotation import DictionaryTagger, GapFiller
from annotation.progress import Progress
from annotation.tagger import Tagger
from guidelines.errors import UserError
from workbench.guidelines.versions import record_current
from workbench.labelstudio.sync import exchange, exclusive_label_studio
from workbench.models.current import load_model
from workbench.rounds.selection import pick_known_answers, pick_unlabelled
from workbench.store.annotators import active_annotators, require_annotator
from workbench.store.database import transaction
from workbench.store.rounds import NewAssignment, assign, create_round, open_rounds
from workbench.workspace import Workspace

SUGGEST_AT_ONCE = 16


def start_round(
    workspace: Workspace,
    progress: Progress,
    size: int | None = None,
    overlap: float | None = None,
    blind: float | None = None,
    shares: Mapping[str, float] | None = None,
    checks: Mapping[str, int] | None = None,
) -> str:
    """`shares` names the annotators and their weights; `checks` says who also gets how many known-answer abstracts."""
    defaults = workspace.settings.rounds
    size = defaults.size if size is None else size
    overlap = defaults.overlap if overlap is None else overlap
    blind = defaults.blind if blind is None else blind
    if size < 1 or not 0 <= overlap <= 1 or not 0 <= blind <= 1:
        raise UserError("A round needs at least one abstract, and its overlap and blind shares lie between 0 and 1.")
    shares = _checked_shares(workspace, shares)

    with exclusive_label_studio(workspace, progress) as client:
        if unfinished := [round.number for round in open_rounds(workspace.db) if round.purpose == "label"]:
            if sent := exchange(workspace, client, progress).sent:
                return f"Round {unfinished[0]} was open already; its {sent} missing tasks are now in Label Studio."
            raise UserError(
                f"Round {unfinished[0]} is still open. End it with `workbench round finish` or `round cancel`."
            )
        accounts = set(client.emails().values())
        if absent := [name for name in shares if require_annotator(workspace.db, name).email not in accounts]:
            raise UserError(f"{absent[0]} has no account on this Label Studio. `workbench annotators add` makes one.")
        documents = pick_unlabelled(workspace, size)
        if not documents:
            raise UserError("No unlabelled abstract is left. Add more with `workbench import FILE`.")
        if len(documents) < size:
            progress.note(f"Only {len(documents)} unlabelled abstracts are left, so the round takes those.")
        tagger = suggester(workspace)
        suggestions = _suggest(workspace, tagger, documents, progress)
        hands = {
            name: [
                NewAssignment(card.document, name, "blind")
                if card.blind
                else NewAssignment(card.document, name, "prefilled", suggestions[card.document])
                for card in cards
            ]
            for name, cards in deal(documents, shares, overlap, blind).items()
        }
        for name, count in (checks or {}).items():
            _mix_in_checks(workspace, hands, require_annotator(workspace.db, name).name, count, progress)
        with transaction(workspace.db):
            number = create_round(workspace.db, "label", tagger.name, record_current(workspace))
            assign(workspace.db, number, (assignment for hand in hands.values() for assignment in hand))
        exchange(workspace, client, progress)
    loads = ", ".join(f"{name} has {len(hand)}" for name, hand in hands.items())
    return f"Round {number} is in Label Studio: {len(documents)} abstracts, with suggestions by {tagger.name}; {loads}."


def suggester(workspace: Workspace) -> Tagger:
    dictionaries = DictionaryTagger(workspace.guidelines)
    model = load_model(workspace)
    return GapFiller(model, dictionaries) if model else dictionaries


def _checked_shares(workspace: Workspace, shares: Mapping[str, float] | None) -> dict[str, float]:
    if shares is None:
        shares = {annotator.name: 1.0 for annotator in active_annotators(workspace.db)}
    if not shares:
        raise UserError("A round needs an annotator. Choose one, or add one with `workbench annotators add NAME`.")
    if faulty := [name for name, share in shares.items() if not 0 < share < math.inf]:
        raise UserError(f"The share of {faulty[0]} must be a number above 0.")
    return {require_annotator(workspace.db, name).name: share for name, share in shares.items()}


def _suggest(workspace: Workspace, tagger: Tagger, keys: Sequence[int], progress: Progress) -> dict[int, list[Span]]:
    progress.stage("Making suggestions", len(keys))
    suggestions: dict[int, list[Span]] = {}
    for first in range(0, len(keys), SUGGEST_AT_ONCE):
        batch = keys[first : first + SUGGEST_AT_ONCE]
        rows = [
            workspace.db.execute("select id, text from documents where key = ?", (key,)).fetchone() for key in batch
        ]
        suggestions.update(zip(batch, tagger.tag([Document(*row) for row in rows]), strict=True))
        progress.advance(len(batch))
    return suggestions


def _mix_in_checks(
    workspace: Workspace, hands: dict[str, list[NewAssignment]], name: str, count: int, progress: Progress
) -> None:
    """They come without suggestions, since the model has learnt their answers."""
    if name not in hands:
        raise UserError(f"{name} is to get known-answer abstracts but is not among the round's annotators.")
    documents = pick_known_answers(workspace, name, max(count, 0))
    if len(documents) < count:
        progress.note(f"Only {len(documents)} abstracts have final labels that {name} has not seen.")
    hand = hands[name]
    for document in documents:
        hand.insert(random.randint(min(1, len(hand)), len(hand)), NewAssignment(document, name, "check"))
