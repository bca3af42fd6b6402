"""Reading batches on a Dask cluster. Its workers need the workbench, and no access to the workspace."""

import shutil
import tempfile
import uuid
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from distributed import Client, KilledWorker, WorkerPlugin
from distributed.client import ClosedClientError

from annotation.progress import Progress
from guidelines.errors import UserError
from workbench.records.planning import code_stamp
from workbench.records.reading import Order, Pending
from workbench.records.workers import Awaited, Batches, assign, in_order, read_batch, release
from workbench.store.extractions import Reading

CONNECT_SECONDS = 15
LOOK_EVERY_SECONDS = 2
LONGEST_LOOK_SECONDS = 60
READING_CODE = ("workbench", "training", "extraction", "annotation", "guidelines")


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
        cluster, equipment = _Cluster(client, progress), _Equipment(root, order)
        try:
            client.register_plugin(equipment)
            yield from in_order(partial(cluster.submit, equipment.name), batches, cluster.threads)
        except ModuleNotFoundError as error:
            raise UserError(f"A worker of the cluster lacks {error.name}. Install the workbench on each.") from error
        except (KilledWorker, CancelledError, ClosedClientError, OSError) as error:
            cause = " ".join(str(error).split()).rstrip(".")
            raise UserError(
                f"The cluster failed: {cause}. Run the command again, and it carries on from what it had saved."
            ) from error
        finally:
            with suppress(OSError, ValueError):
                if cluster.is_connected:
                    client.unregister_worker_plugin(equipment.name)


class _Cluster:
    def __init__(self, client: Any, progress: Progress) -> None:
        self._client, self._progress, self._had_workers = client, progress, True

    @property
    def is_connected(self) -> bool:
        return self._client.status == "running" and not self._client.scheduler_comm.closed()

    def threads(self) -> int:
        """At least one, so that work waits for the next worker to join."""
        if not self.is_connected:
            raise ConnectionError("its scheduler has gone")
        threads = sum(self._client.nthreads().values())
        if self._had_workers and not threads:
            self._progress.note("The cluster has no worker. Waiting for one to join.")
        self._had_workers = bool(threads)
        return max(int(threads), 1)

    def submit(self, name: str, batch: Sequence[Pending]) -> Awaited:
        # Wrapped up, or Dask would search the batch for tasks of its own.
        return partial(self._result, self._client.submit(partial(read_batch, name, batch), key=uuid.uuid4().hex))

    def _result(self, future: Any) -> list[Reading]:
        """Dask alone waits in silence for a scheduler that was shut down, or for a result whose worker has died."""
        patience = LOOK_EVERY_SECONDS
        while True:
            try:
                readings: list[Reading] = future.result(timeout=patience)
                return readings
            except TimeoutError:
                if future.status == "error":
                    raise
                self.threads()
                # Fetching a result starts afresh each time, and a slow network must get its chance.
                patience = min(2 * patience, LONGEST_LOOK_SECONDS)
