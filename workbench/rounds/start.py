"""Starting a round: choose, suggest, deal and push."""

import math
import random
from collections.abc import Mapping
from contextlib import ExitStack
from typing import Any

from annotation.dealing import deal
from annotation.labelstudio.client import Client
from annotation.progress import Progress
from guidelines.errors import UserError
from training.selection.names import known_strategy
from workbench.guidelines.versions import record_current
from workbench.labelstudio.sync import exchange, exclusive_label_studio
from workbench.locks import hold
from workbench.rounds.picking import pick_abstracts, pick_known_answers
from workbench.rounds.relabel import sent_back
from workbench.rounds.requests import Plan
from workbench.rounds.stages import attempt, in_charge, number_to_start
from workbench.rounds.suggestions import Suggester
from workbench.selection.aiming import Sights
from workbench.store.annotators import active_annotators, require_annotator
from workbench.store.database import now, transaction
from workbench.store.picks import save_picks
from workbench.store.rounds import (
    NewAssignment,
    all_rounds,
    asked_for,
    assign,
    create_round,
    open_labelling_round,
    task_counts,
    update_round,
)
from workbench.store.stages import Stage, set_stage
from workbench.workspace import Workspace

LONGEST_WAIT_SECONDS = 600


def start_round(workspace: Workspace, progress: Progress, number: int | None = None, **asked: Any) -> str:
    """`asked` are the fields of a `Plan`. A round whose start failed is taken over, or completed if it was dealt.

    With the `number` that the round is to have, a request that comes twice starts no second round.
    """
    db, plan = workspace.db, Plan(**asked)
    # A slip of the pen is refused at once, and leaves no failed round behind.
    _checked(workspace, plan)
    known_strategy(plan.strategy or workspace.settings.rounds.strategy)
    Sights(plan.aim, workspace.guidelines)
    with ExitStack() as held:
        refusal = "Another round is still being started."
        held.enter_context(hold(workspace.runtime / "starting.lock", refusal, LONGEST_WAIT_SECONDS))
        with transaction(db):
            number = _round_to_start(workspace, number)
            # Before the new round can be seen, or it would look abandoned.
            held.enter_context(in_charge(workspace, [number]))
            if not (dealt := task_counts(db, number)):
                update_round(db, number, plan=plan.model_dump_json())
        stage = held.enter_context(attempt(workspace, [number], "select", progress))
        client = held.enter_context(exclusive_label_studio(workspace, stage))
        what = "it was dealt before, and stays as it was" if dealt else _deal(workspace, client, number, plan, stage)
        exchange(workspace, client, stage)
        stage.conclude(f"Round {number} is in Label Studio: {what}.")
    return stage.result.outcome


def plan_after(workspace: Workspace) -> Plan:
    """The next round is like the last, but for newcomers' tests and people who have left."""
    earlier = [round.number for round in all_rounds(workspace.db) if round.purpose == "label"]
    plan = Plan.model_validate_json(asked_for(workspace.db, earlier[-1], "plan")) if earlier else Plan()
    team = {annotator.name.casefold() for annotator in active_annotators(workspace.db)}
    shares = {name: share for name, share in (plan.shares or {}).items() if name.casefold() in team}
    return plan.model_copy(update={"shares": shares or None, "checks": {}})


def _round_to_start(workspace: Workspace, wanted: int | None) -> int:
    db = workspace.db
    if round := open_labelling_round(db):
        if number_to_start(workspace):
            return round.number
        raise UserError(f"Round {round.number} is still open. End it with `workbench round finish` or `round cancel`.")
    if wanted and any(round.number >= wanted and round.purpose == "label" for round in all_rounds(db)):
        raise UserError(f"Round {wanted} has been started already.")
    number = create_round(db, "label", "", record_current(workspace))
    set_stage(db, [number], Stage("select", "queued"))
    return number


def _checked(workspace: Workspace, plan: Plan) -> tuple[int, float, float, dict[str, float]]:
    defaults = workspace.settings.rounds
    size = defaults.size if plan.size is None else plan.size
    overlap = defaults.overlap if plan.overlap is None else plan.overlap
    blind = defaults.blind if plan.blind is None else plan.blind
    if size < 1 or not 0 <= overlap <= 1 or not 0 <= blind <= 1:
        raise UserError("A round needs at least one abstract, and its overlap and blind shares lie between 0 and 1.")
    shares = _checked_shares(workspace, plan.shares)
    for name, count in plan.checks.items():
        if count and require_annotator(workspace.db, name).name not in shares:
            raise UserError(f"{name} is to get known-answer abstracts but is not among the round's annotators.")
    return size, overlap, blind, shares


def _checked_shares(workspace: Workspace, shares: Mapping[str, float] | None) -> dict[str, float]:
    if shares is None:
        shares = {annotator.name: 1.0 for annotator in active_annotators(workspace.db)}
    if not shares:
        raise UserError("A round needs an annotator. Choose one, or add one with `workbench annotators add NAME`.")
    if faulty := [name for name, share in shares.items() if not 0 < share < math.inf]:
        raise UserError(f"The share of {faulty[0]} must be a number above 0.")
    return {require_annotator(workspace.db, name).name: share for name, share in shares.items()}


def _deal(workspace: Workspace, client: Client, number: int, plan: Plan, progress: Progress) -> str:
    db = workspace.db
    size, overlap, blind, shares = _checked(workspace, plan)
    accounts = set(client.emails().values())
    if absent := [name for name in shares if require_annotator(db, name).email not in accounts]:
        raise UserError(f"{absent[0]} has no account on this Label Studio. `workbench annotators add` makes one.")
    picks, labelled = pick_abstracts(workspace, progress, size, plan)
    documents = [pick.document for pick in picks if pick.document not in labelled]
    suggester = Suggester(workspace)
    suggestions = suggester.suggest(documents, progress)
    hands = {
        name: [
            NewAssignment(card.document, name, "blind")
            if card.blind
            else NewAssignment(card.document, name, "prefilled", suggestions[card.document], suggester.model)
            for card in cards
        ]
        for name, cards in deal(documents, shares, overlap, blind).items()
    }
    for again in sent_back(workspace, labelled, shares):
        hands[again.annotator].append(again)
    for name, count in plan.checks.items():
        if count > 0:
            name = require_annotator(db, name).name
            _mix_in_checks(workspace, hands[name], name, count, progress)
    tagger = suggester.tagger.name
    with transaction(db):
        update_round(db, number, suggested_by=tagger, guideline_version=record_current(workspace), started_at=now())
        save_picks(db, number, picks)
        assign(db, number, (assignment for hand in hands.values() for assignment in hand))
    loads = ", ".join(f"{name} has {len(hand)}" for name, hand in hands.items())
    return f"{len(picks)} abstracts, with suggestions by {tagger}; {loads}"


def _mix_in_checks(workspace: Workspace, hand: list[NewAssignment], name: str, count: int, progress: Progress) -> None:
    """They come without suggestions, since the model has learnt their answers."""
    dealt = {assignment.document for assignment in hand}
    documents = [key for key in pick_known_answers(workspace, name, count + len(dealt)) if key not in dealt][:count]
    if len(documents) < count:
        progress.note(f"{name} gets {len(documents)} of {count} known answers: no other final labels are new to them.")
    for document in documents:
        hand.insert(random.randint(min(1, len(hand)), len(hand)), NewAssignment(document, name, "check"))
