"""Running the site and Label Studio together until told to stop."""

import signal
import sys
import threading
from collections.abc import Callable
from contextlib import ExitStack

from annotation.progress import Progress
from guidelines.errors import UserError
from workbench.addresses import Address, require_free
from workbench.labelstudio import server
from workbench.labelstudio.links import remember_public_url
from workbench.search.selecting import warm_up
from workbench.site.hosting import site_server
from workbench.workspace import Workspace


class Servers(ExitStack):
    """Label Studio starts on entering, so that other work can go on while it wakes, and stops on leaving."""

    def __init__(self, workspace: Workspace, site: Address, label_studio: Address | None) -> None:
        """Without an address for it, or with a team's server in the settings, no Label Studio is run."""
        super().__init__()
        self._workspace = workspace
        self._site = site
        self._stopping = threading.Event()
        self._label_studio = None if workspace.settings.label_studio.url else label_studio

    def start(self, progress: Progress) -> None:
        signal.signal(signal.SIGINT, signal.default_int_handler)  # which a shell's background jobs lack
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
        require_free(self._site, "--port")
        if self._label_studio:
            self._process = self.enter_context(server.run_server(self._workspace, self._label_studio, progress))
            remember_public_url(self._workspace, self._label_studio.public_url)

    def wait_until_ready(self, progress: Progress) -> None:
        if self._label_studio:
            server.wait_until_ready(self._workspace, self._label_studio.local_url, progress, self._process)

    def serve(self, announce: Callable[[], None]) -> None:
        """Returns on Ctrl+C."""
        site = site_server(self._workspace.root, self._site)
        threading.Thread(target=self._look_after_rounds, daemon=True).start()
        threading.Thread(target=warm_up, args=(self._workspace.root,), daemon=True).start()
        announce()
        if self._label_studio:
            threading.Thread(target=self._stop_with_label_studio, daemon=True).start()
        try:
            site.run()
        finally:
            self._stopping.set()
        if self._label_studio and self._process.poll() is not None:
            raise UserError(f"Label Studio has stopped; start both again. {server.log_tail(self._workspace)}")

    def _look_after_rounds(self) -> None:
        # Label Studio's SDK takes seconds to load, which neither the start nor the first page should pay.
        from workbench.rounds.autopilot import Autopilot

        Autopilot(self._workspace.root).run(self._stopping)

    def _stop_with_label_studio(self) -> None:
        self._process.wait()
        if not self._stopping.is_set():
            signal.raise_signal(signal.SIGTERM)
