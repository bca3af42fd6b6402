"""Files of labels, as we and other tools write them."""

from annotation.formats.reading import label_names, read_label_files, read_labels
from annotation.formats.texts import LabelledText

__all__ = ["LabelledText", "label_names", "read_label_files", "read_labels"]
