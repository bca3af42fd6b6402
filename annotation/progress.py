"""How long work tells a terminal or a page how far it is."""


class Progress:
    """Reports to nobody. A subclass may raise from any method to cancel the work."""

    def stage(self, name: str, total: float | None = None) -> None:
        """Begin a stage of `total` steps, which ends the previous one."""

    def advance(self, steps: float = 1) -> None:
        """Count finished steps of the current stage."""

    def note(self, message: str) -> None:
        """Say something that should stay in view."""


SILENT = Progress()
