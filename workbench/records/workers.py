"""Reading batches in other processes. The results come back in order, to the one process that writes."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from pathlib import Path

import psutil
from joblib import cpu_count

from guidelines.errors import UserError
from workbench.records.reading import Order, Pending, Reader
from workbench.store.extractions import Reading

Batches = Iterable[Sequence[Pending]]
BATCHES_AHEAD = 3
"""For each worker: enough that none waits for the writer, and few enough that memory stays flat."""
WORKER_BYTES = 400 * 2**20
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
    return _assigned[name](batch)


def usual_workers(root: Path, order: Order) -> int:
    """One for each core, as far as memory allows."""
    weights = sum(path.stat().st_size for folder in order.folders for path in (root / folder).glob("*.safetensors"))
    return max(1, min(int(cpu_count()), int(psutil.virtual_memory().available // (WORKER_BYTES + 2 * weights))))


def read_in_processes(root: Path, order: Order, batches: Batches, workers: int) -> Iterator[list[Reading]]:
    # Not forked: a copy of this process would share its locks and its connection to the database.
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start_worker, (root, order))
    try:
        yield from in_order(lambda batch: pool.submit(read_batch, "", batch), batches, lambda: workers)
    except BrokenExecutor as error:
        raise UserError(
            "A worker process died, perhaps for lack of memory. Run the command again with fewer --workers, "
            "and it carries on from what it had saved."
        ) from error
    finally:
        pool.shutdown(cancel_futures=True)


def in_order(
    submit: Callable[[Sequence[Pending]], Future[list[Reading]]], batches: Batches, workers: Callable[[], int]
) -> Iterator[list[Reading]]:
    running: deque[Future[list[Reading]]] = deque()
    for batch in batches:
        running.append(submit(batch))
        while len(running) >= BATCHES_AHEAD * workers():
            yield running.popleft().result()
    while running:
        yield running.popleft().result()


def _start_worker(root: Path, order: Order) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the writer decides when to stop
    os.environ["OMP_NUM_THREADS"] = "1"  # for a model that has to run in torch
    threading.Thread(target=_end_with_parent, daemon=True).start()
    assign("", root, order)


def _end_with_parent() -> None:
    """A worker whose writer was killed would otherwise wait for ever."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
