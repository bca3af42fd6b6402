"""Reading batches in other processes. The results come back in order, to the one process that writes."""

import multiprocessing
import os
import pickle
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import psutil
from joblib import cpu_count

from guidelines.errors import UserError
from workbench.records.reading import Order, Pending, Reader
from workbench.store.extractions import Reading
from workbench.workspace import Workspace

Batches = Iterable[Sequence[Pending]]
Awaited = Callable[[], list[Reading]]
"""Waits for the readings of a batch that is under way."""
BATCHES_AHEAD = 3
"""For each worker: enough that none waits for the writer, and few enough that memory stays flat."""
WORKER_BYTES = 400 * 2**20
ORDER_FILE = "extraction.order"
_assigned: dict[str, Callable[[Sequence[Pending]], list[Reading]]] = {}


def assign(name: str, root: Path, order: Order) -> None:
    """Make this process ready for `read_batch`. Each of its threads gets a reader of its own."""
    own = threading.local()

    def read(batch: Sequence[Pending]) -> list[Reading]:
        if not hasattr(own, "reader"):
            own.reader = Reader(root, order, threads=1)
        readings: list[Reading] = own.reader.read(batch)
        return readings

    _assigned[name] = read


def release(name: str) -> None:
    _assigned.pop(name, None)


def read_batch(name: str, batch: Sequence[Pending]) -> list[Reading]:
    """What a worker runs, on this computer or on a cluster."""
    if name not in _assigned:
        raise UserError(
            "A worker that joined the cluster could not be set up, and its log says why. "
            "Install this version of the workbench on it, and run the command again."
        )
    return _assigned[name](batch)


def usual_workers(root: Path, order: Order) -> int:
    """One for each core, as far as memory allows."""
    weights = sum(path.stat().st_size for folder in order.folders for path in (root / folder).glob("*.safetensors"))
    return max(1, min(int(cpu_count()), int(psutil.virtual_memory().available // (WORKER_BYTES + 2 * weights))))


def read_in_processes(workspace: Workspace, order: Order, batches: Batches, workers: int) -> Iterator[list[Reading]]:
    # A filter is too large for the pipe that starts a worker: we would wait for each to start, or for ever if it died.
    file = workspace.runtime / ORDER_FILE
    file.write_bytes(pickle.dumps(order))
    # Not forked: a copy of this process would share its locks and its connection to the database.
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start_worker, (workspace.root, file))

    def submit(batch: Sequence[Pending]) -> Awaited:
        with _interrupts_held():
            return pool.submit(read_batch, "", batch).result

    try:
        yield from in_order(submit, batches, lambda: workers)
    except BrokenExecutor as error:
        raise UserError(
            "A worker process died, perhaps for lack of memory. Run the command again with fewer --workers, "
            "and it carries on from what it had saved."
        ) from error
    finally:
        pool.shutdown(cancel_futures=True)
        file.unlink(missing_ok=True)


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A worker that starts meanwhile inherits this, so that Ctrl-C cannot end its imports in a traceback."""
    if not hasattr(signal, "pthread_sigmask"):  # Windows
        yield
        return
    held = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, held)


def in_order(
    submit: Callable[[Sequence[Pending]], Awaited], batches: Batches, workers: Callable[[], int]
) -> Iterator[list[Reading]]:
    running: deque[Awaited] = deque()
    for batch in batches:
        running.append(submit(batch))
        while len(running) >= BATCHES_AHEAD * workers():
            yield running.popleft()()
    while running:
        yield running.popleft()()


def _start_worker(root: Path, order: Path) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the writer decides when to stop
    os.environ["OMP_NUM_THREADS"] = "1"  # for a model that has to run in torch
    threading.Thread(target=_end_with_parent, daemon=True).start()
    assign("", root, pickle.loads(order.read_bytes()))


def _end_with_parent() -> None:
    """A worker whose writer was killed would otherwise wait for ever."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
