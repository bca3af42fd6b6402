"""Running the `workbench` command as a whole process, and measuring it together with its workers."""

import json
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from resource import RUSAGE_CHILDREN, getrusage
from typing import Any

import psutil

WORKBENCH = (sys.executable, "-P", "-m", "workbench")


@dataclass(frozen=True)
class Measured:
    output: str
    seconds: float
    cpu_seconds: float
    megabytes: float
    """The most that all its processes held at once."""

    @property
    def json(self) -> Any:
        return json.loads(self.output)


def workbench(workspace: Path, *arguments: object) -> Measured:
    command = [*WORKBENCH, "-w", str(workspace), *map(str, arguments)]
    started, cpu, most = time.perf_counter(), _children_cpu(), 0
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        process = subprocess.Popen(command, stdout=output, stderr=errors)
        while process.returncode is None:
            with suppress(psutil.NoSuchProcess):
                parent = psutil.Process(process.pid)
                most = max(most, sum(one.memory_info().rss for one in (parent, *parent.children(recursive=True))))
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.5)
        seconds = time.perf_counter() - started
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            sys.exit(f"workbench {' '.join(command[6:])} failed:\n{errors.read()}")
        return Measured(output.read(), seconds, _children_cpu() - cpu, most / 2**20)


def _children_cpu() -> float:
    usage = getrusage(RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
