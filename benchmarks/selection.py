"""Times `workbench select` on a large workspace, with its current model: python benchmarks/selection.py WORKSPACE"""

import argparse
import json
import os
import subprocess
import sys
import time
from pathlib import Path

SIZE = 100
CASES: tuple[list[str], ...] = (
    [],
    ["--strategy", "random"],
    ["--property", "limiting oxygen index"],
    ["--label", "MONOMER"],
    ["--search", '"shape memory" polymer'],
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace", type=Path)
    command = [sys.executable, "-m", "workbench", "-w", parser.parse_args().workspace, "select", "--json"]
    for options in CASES:
        before = os.times()
        started = time.monotonic()
        done = subprocess.run([*command, "--size", str(SIZE), "--seed", "0", *options], capture_output=True, text=True)
        seconds, cpu = time.monotonic() - started, sum(os.times()[2:4]) - sum(before[2:4])
        outcome = done.stderr.splitlines()[-1] if done.returncode else f"{len(json.loads(done.stdout))} picks"
        print(f"{' '.join(options) or 'default'}: {seconds:.0f} s (target 60), {cpu:.0f} s of CPU; {outcome}")


if __name__ == "__main__":
    main()
