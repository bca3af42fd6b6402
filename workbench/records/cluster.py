"""Reading batches on a Dask cluster. Its workers need the workbench, and no access to the workspace."""

import shutil
import tempfile
import uuid
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from distributed import Client, KilledWorker, WorkerPlugin

from annotation.progress import Progress
from guidelines.errors import UserError
from workbench.records.planning import code_stamp
from workbench.records.reading import Order
from workbench.records.workers import Batches, assign, in_order, read_batch, release
from workbench.store.extractions import Reading

CONNECT_SECONDS = 15
READING_CODE = ("training", "extraction", "annotation", "guidelines")


class _Equipment(WorkerPlugin):
    """The scheduler hands it to every worker, also to one that joins or restarts in mid-run."""

    def __init__(self, root: Path, order: Order) -> None:
        self.name = f"workbench-{uuid.uuid4().hex}"
        self._order, self._code = order, code_stamp(*READING_CODE)
        paths = (path for folder in order.folders for path in (root / folder).rglob("*") if path.is_file())
        self._files = {path.relative_to(root).as_posix(): path.read_bytes() for path in paths}

    def setup(self, worker: Any) -> None:
        if code_stamp(*READING_CODE) != self._code:
            raise UserError(f"The worker {worker.address} has another version of the workbench. Install this one.")
        self._root = Path(tempfile.mkdtemp(dir=worker.local_directory))
        while self._files:
            name, content = self._files.popitem()
            (self._root / name).parent.mkdir(parents=True, exist_ok=True)
            (self._root / name).write_bytes(content)
        assign(self.name, self._root, self._order)

    def teardown(self, worker: Any) -> None:
        release(self.name)
        if hasattr(self, "_root"):
            shutil.rmtree(self._root, ignore_errors=True)


def read_on_cluster(
    address: str, root: Path, order: Order, batches: Batches, progress: Progress
) -> Iterator[list[Reading]]:
    """The scheduler gives the batches of a worker that dies to another."""
    try:
        client: Any = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError, TypeError) as error:
        raise UserError(
            f"No Dask scheduler answers at {address}: {error}. Give the address that `dask scheduler` prints."
        ) from error
    with client:
        if not client.nthreads():
            progress.note("Waiting for the cluster's first worker.")
        equipment = _Equipment(root, order)
        try:
            client.register_plugin(equipment)
            yield from in_order(
                # Wrapped up, or Dask would search the batch for tasks of its own.
                lambda batch: client.submit(partial(read_batch, equipment.name, batch), key=uuid.uuid4().hex),
                batches,
                lambda: max(sum(client.nthreads().values()), 1),
            )
        except ModuleNotFoundError as error:
            raise UserError(f"A worker of the cluster lacks {error.name}. Install the workbench on each.") from error
        except (KilledWorker, CancelledError, OSError) as error:
            raise UserError(
                f"The cluster failed: {error}. Run the command again, and it carries on from what it had saved."
            ) from error
        finally:
            with suppress(OSError, ValueError):
                if client.status == "running":
                    client.unregister_worker_plugin(equipment.name)
