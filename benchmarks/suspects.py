"""Plants mistakes in PolymerAbstracts' train split and counts them among the top suspects.

python -m benchmarks.suspects DATA [--seed N] [--scratch DIR]
"""

import argparse
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from annotation.documents import LabelledDocument, Span
from annotation.formats import read_label_files
from annotation.simulation import simulate_annotator
from annotation.tokens import word_tokens
from guidelines.loader import Guidelines
from guidelines.ontology import Ontology, Role
from training.cross_validation import held_out_candidates
from training.suspects import SEARCH_RECIPE, Suspect, rank_suspects

SHARE_CORRUPTED = 0.05
KINDS = ("missed", "wrong label", "wrong edge", "spurious")
CONFUSABLE = ({Role.POLYMER, Role.CLASS, Role.MONOMER, Role.MATERIAL}, {Role.VALUE, Role.AMOUNT})


@dataclass(frozen=True)
class Planted:
    document: int
    kind: str
    right: tuple[Span, ...]
    wrong: tuple[Span, ...]

    def is_found_by(self, suspect: Suspect) -> bool:
        place = Span(suspect.start, suspect.end, "")
        return suspect.document == self.document and any(map(place.overlaps, self.right + self.wrong))


def read_train(data: Path, guidelines: Guidelines) -> list[LabelledDocument]:
    texts = read_label_files([data / "polymer-abstracts" / "train.jsonl"], guidelines.ontology).texts
    return [LabelledDocument(one.id or "", one.text, one.annotations[0].spans) for one in texts]


def corrupt(
    documents: Sequence[LabelledDocument], ontology: Ontology, seed: int
) -> tuple[list[LabelledDocument], list[Planted]]:
    """Equally many mistakes of each kind."""
    random = Random(seed)
    everything = [(position, span) for position, document in enumerate(documents) for span in document.spans]
    corrupted, planted = list(documents), list[Planted]()
    for position, span in random.sample(everything, len(everything)):
        document, kind = corrupted[position], KINDS[len(planted) % len(KINDS)]
        right = () if kind == "spurious" else (span,)
        kept = [other for other in document.spans if other not in right]
        slips = [slip for slip in _slips(kind, span, document, ontology) if not any(map(slip.overlaps, kept))]
        if slips or kind == "missed":
            wrong = (random.choice(slips),) if slips else ()
            corrupted[position] = replace(document, spans=tuple(sorted([*kept, *wrong])))
            planted.append(Planted(position, kind, right, wrong))
        if len(planted) == round(SHARE_CORRUPTED * len(everything)):
            break
    return corrupted, planted


def _slips(kind: str, span: Span, document: LabelledDocument, ontology: Ontology) -> list[Span]:
    if kind == "wrong label":
        alike = next((roles for roles in CONFUSABLE if ontology.roles[span.label] in roles), ())
        return [
            replace(span, label=name) for name, role in ontology.roles.items() if role in alike and name != span.label
        ]
    if kind == "wrong edge":
        return list(simulate_annotator(replace(document, spans=(span,)), (), str(span), error_rate=1))
    if kind == "spurious":
        # Long words are mostly terms, which is what people mark by mistake.
        return [Span(start, end, span.label) for start, end in word_tokens(document.text) if end - start >= 7]
    return []


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--seed", type=int, default=1, help="of the corruption; the ranking was developed on 0")
    parser.add_argument("--scratch", type=Path, help="keeps the models' predictions for another run")
    arguments = parser.parse_args()
    guidelines = Guidelines.starter("polymer")
    documents, planted = corrupt(read_train(arguments.data, guidelines), guidelines.ontology, arguments.seed)
    started = time.process_time()
    with TemporaryDirectory() as temporary:
        candidates = held_out_candidates(documents, guidelines, SEARCH_RECIPE, arguments.scratch or Path(temporary))
    ranked = rank_suspects(documents, candidates)
    print(f"{len(documents)} abstracts, {len(planted)} planted mistakes, {time.process_time() - started:.0f} CPU s")
    for top in (100, 250, 500):
        hits = {hit for one in ranked[:top] if (hit := next((p for p in planted if p.is_found_by(one)), None))}
        kinds = ", ".join(f"{kind} {count}" for kind, count in Counter(hit.kind for hit in hits).most_common())
        mended = sum(
            any((one.document, one.suggested) == (hit.document, hit.right) for one in ranked[:top]) for hit in hits
        )
        print(f"top {top}: {len(hits)} planted ({kinds}); {mended} with the right suggestion")


if __name__ == "__main__":
    main()
