"""Scores and times the dictionary tagger and the joining of mentions: python -m benchmarks.preannotation DATA"""

import argparse
import gzip
import json
import time
from pathlib import Path

from annotation.documents import Document, LabelledDocument, Span
from annotation.preannotation import DictionaryTagger
from extraction.materials import MaterialResolver
from guidelines.loader import Guidelines
from guidelines.ontology import Role
from training.scoring import score

OFF_TOPIC_SAMPLE = 10_000


def read_labelled(path: Path) -> list[LabelledDocument]:
    rows = map(json.loads, path.read_bytes().splitlines())
    return [LabelledDocument(row["id"], row["text"], tuple(Span(**span) for span in row["spans"])) for row in rows]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    guidelines = Guidelines.starter("polymer")
    tagger, resolver = DictionaryTagger(guidelines), MaterialResolver(guidelines)
    train, dev = (read_labelled(data / "polymer-abstracts" / f"{split}.jsonl") for split in ("train", "dev"))

    for split, documents in (("train", train), ("dev", dev)):
        scores = score(documents, tagger.tag(documents))
        print(f"{split}: precision {scores.precision:.1f}, recall {scores.recall:.1f}, F1 {scores.f1:.1f}")
        print("  F1 by label:", ", ".join(f"{label} {counts.f1:.1f}" for label, counts in scores.labels.items()))

    started = time.process_time()
    tagger.tag(train)
    print(f"tagging train: {len(train) / (time.process_time() - started):,.0f} abstracts a CPU second (target 1,000)")

    started = time.process_time()
    materials = [material for document in train for material in resolver.resolve(document.text, document.spans)]
    print(f"joining mentions in train: {1000 * (time.process_time() - started) / len(train):.2f} ms an abstract")
    named = [bool(one.normalized) for one in materials if one.role is Role.POLYMER for _ in one.mentions]
    print(f"labelled polymer mentions in train with a standard name: {100 * sum(named) / len(named):.1f}%")

    lines = gzip.decompress((data / "unlabelled" / "arxiv-cond-mat.jsonl.gz").read_bytes()).splitlines()
    texts = [text for line in lines if "poly" not in (text := json.loads(line)["abstract"]).lower()][:OFF_TOPIC_SAMPLE]
    started = time.process_time()
    tagged = tagger.tag([Document("", text) for text in texts])
    rate = len(texts) / (time.process_time() - started)
    roles = guidelines.ontology.roles
    hit = sum(any(roles[span.label] in (Role.POLYMER, Role.CLASS) for span in spans) for spans in tagged)
    print(f'{len(texts):,} physics abstracts without "poly": {hit} get a polymer span; {rate:,.0f} a CPU second')


if __name__ == "__main__":
    main()
