"""Running the site and Label Studio together until told to stop."""

import logging
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import ExitStack
from importlib import import_module

import waitress

from annotation.progress import Progress
from guidelines.errors import UserError
from workbench.addresses import Address, require_free
from workbench.labelstudio import server
from workbench.labelstudio.links import remember_public_url
from workbench.site.app import create_app
from workbench.workspace import Workspace

THREADS = 8


class Servers(ExitStack):
    """Label Studio starts on entering, so that other work can go on while it wakes, and stops on leaving."""

    def __init__(self, workspace: Workspace, site: Address, label_studio: Address | None) -> None:
        """Without an address for it, or with a team's server in the settings, no Label Studio is run."""
        super().__init__()
        self._workspace = workspace
        self._site = site
        self._stopping = False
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
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        app = create_app(self._workspace.root)
        site = waitress.create_server(app, host=self._site.host, port=self._site.port, threads=THREADS)
        # The SDK takes seconds to load, which the first page that needs it should not pay.
        threading.Thread(target=import_module, args=("workbench.rounds.team",), daemon=True).start()
        announce()
        if self._label_studio:
            threading.Thread(target=self._stop_with_label_studio, daemon=True).start()
        try:
            site.run()
        finally:
            self._stopping = True
        if self._label_studio and self._process.poll() is not None:
            raise UserError(f"Label Studio has stopped; start both again. {server.log_tail(self._workspace)}")

    def _stop_with_label_studio(self) -> None:
        self._process.wait()
        if not self._stopping:
            signal.raise_signal(signal.SIGTERM)
