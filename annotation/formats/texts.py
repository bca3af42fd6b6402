"""What every label format is read into and written from."""

from dataclasses import dataclass, field

from annotation.documents import Annotation


@dataclass(frozen=True)
class LabelledText:
    text: str
    annotations: tuple[Annotation, ...]
    """At most one for each annotator."""
    id: str | None = None
    doi: str | None = None
    title: str | None = None
    year: int | None = None
    split: str | None = None
    place: str = field(default="", compare=False)
    """The file and line, for messages."""
    source: str = field(default="", compare=False)
    """The name of the file or folder."""

    @property
    def details(self) -> dict[str, str | int]:
        given = {"id": self.id, "doi": self.doi, "title": self.title, "year": self.year, "split": self.split}
        return {name: value for name, value in given.items() if value is not None}
