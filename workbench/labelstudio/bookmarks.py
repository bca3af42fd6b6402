"""Which of a project's tasks a pull must read. Reading all of them takes five seconds for each thousand."""

from collections.abc import Collection, Sequence
from datetime import datetime, timedelta
from typing import Self

from pydantic import BaseModel

from annotation.labelstudio.client import Project, Pulse, Task
from workbench.store.annotators import Annotator

# Label Studio stamps a change before it commits it, so one can appear with a time that has already been passed.
LATE_COMMIT = timedelta(minutes=2)


class Bookmark(BaseModel):
    project: tuple[int, str]
    first_open: int = 0
    """Every task with a lower id was answered and stored."""
    last_change: datetime | None = None
    """By Label Studio's clock."""

    @classmethod
    def start(cls, project: Project) -> Self:
        return cls(project=(project.id, project.created_at))

    @classmethod
    def of(cls, owner: Annotator, project: Project) -> Self:
        start = cls.start(project)
        stored = cls.model_validate_json(owner.bookmark) if owner.bookmark else start
        return stored if stored.project == start.project else start

    @property
    def changed_since(self) -> datetime | None:
        return self.last_change - LATE_COMMIT if self.last_change else None

    def after(self, pulse: Pulse, read: Sequence[Task], unsettled: Collection[int]) -> Self:
        """The pulse must be older than the reading, or a change between the two would never be read."""
        past_all = max([self.first_open, *(task.id + 1 for task in read)])
        moved = {"first_open": min(unsettled, default=past_all), "last_change": pulse.last_change or self.last_change}
        return self.model_copy(update=moved)
