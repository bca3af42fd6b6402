"""Agreement between PolyIE's three annotators: python -m benchmarks.agreement DATA"""

import argparse
import tempfile
from pathlib import Path

from annotation.agreement.measures import Measure
from workbench.agreement.report import agreement_report
from workbench.labels.importing import import_labels
from workbench.workspace import Workspace


def check_polyie(data: Path, workspace: Workspace) -> None:
    for name in ("annotator-a", "annotator-b", "annotator-c"):
        import_labels(workspace, [data / "polyie" / f"{name}.jsonl"], name)
    for tokens in ("whitespace", "words"):
        report = agreement_report(workspace, tokens=tokens)
        print(f"PolyIE, {tokens}: Fleiss kappa {report.fleiss_kappa:.4f}")
        for pair in report.pairs:
            kappa, f1 = (pair.scores[measure].value for measure in (Measure.KAPPA, Measure.SPAN_F1))
            print(f"  {' and '.join(pair.annotators)}: Cohen kappa {kappa:.4f}, span F1 {f1:.4f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    with tempfile.TemporaryDirectory() as folder:
        check_polyie(parser.parse_args().data, Workspace.create(Path(folder, "polyie")))


if __name__ == "__main__":
    main()
