"""Progress and tables in a terminal."""

import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

import rich.progress
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from annotation.progress import Progress

LOG_EVERY_SECONDS = 30


class TerminalProgress(Progress):
    """A bar on standard error, or a line now and then where that is a file."""

    def __init__(self, bars: rich.progress.Progress) -> None:
        self._bars = bars
        self._logged_at = time.monotonic()

    def stage(self, name: str, total: float | None = None) -> None:
        for finished in self._bars.task_ids:
            self._bars.remove_task(finished)
        self._bars.add_task(name, total=total)
        if self._bars.disable:
            self.note(name)

    def advance(self, steps: float = 1) -> None:
        for task in self._bars.tasks:
            self._bars.advance(task.id, steps)
            if self._bars.disable and time.monotonic() - self._logged_at > LOG_EVERY_SECONDS:
                left = f"{task.percentage:.0f}%, about {task.time_remaining:.0f} s left" if task.time_remaining else ""
                self.note(f"{task.description}: {left or f'{task.completed:,.0f}'}")

    def note(self, message: str) -> None:
        self._logged_at = time.monotonic()
        self._bars.console.print(Text(message), soft_wrap=True)


@contextmanager
def terminal_progress() -> Iterator[Progress]:
    console = Console(stderr=True)
    bars = rich.progress.Progress(
        rich.progress.TextColumn("{task.description}", markup=False),
        rich.progress.BarColumn(),
        rich.progress.TaskProgressColumn(),
        rich.progress.TimeRemainingColumn(),
        console=console,
        transient=True,
        redirect_stdout=False,
        speed_estimate_period=600,
        disable=not console.is_terminal,
    )
    with bars:
        yield TerminalProgress(bars)


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = Table(*(Column(heading, overflow="fold") for heading in headings), box=None, pad_edge=False)
    for row in rows:
        table.add_row(*(Text("–" if cell is None else str(cell)) for cell in row))
    # A file has no width to fit, and a folded link cannot be clicked.
    console = Console() if sys.stdout.isatty() else Console(width=400)
    console.print(table)
