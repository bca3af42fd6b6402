"""Reading the files that a team edits by hand."""

import io
import json
import tomllib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO, Any, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from guidelines.errors import UserError
from guidelines.tables import Header, MissingColumnsError, column_key, delimited_rows, find_separator, keyed_rows

Model = TypeVar("Model", bound=BaseModel)

NOT_UNICODE = 'its text is not Unicode. Save it again as UTF-8 (in Excel, "CSV UTF-8").'


def decoded(stream: IO[bytes], start: bytes) -> io.TextIOWrapper:
    """The text of a stream that begins with the bytes `start`, with every kind of line end read as one."""
    return io.TextIOWrapper(stream, json.detect_encoding(start))


def read_text(path: Path) -> str:
    return text_of(path, path.read_bytes())


def text_of(path: Path, content: bytes) -> str:
    try:
        return decoded(io.BytesIO(content), content).read()
    except UnicodeError as error:
        raise UserError(f"{path}: {NOT_UNICODE}") from error


def read_toml(path: Path, model: type[Model]) -> Model:
    try:
        data = tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise UserError(
            f'{path} is not valid TOML: {error}. Write settings as name = "text", with straight quotation marks, '
            "and folders with / rather than \\."
        ) from error
    while True:
        try:
            return model.model_validate(data)
        except ValidationError as error:
            if not any(_respell(data, fault) for fault in error.errors()):
                faults = "; ".join(f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors())
                raise UserError(f"{path}: {faults}.") from error


def _respell(data: dict[str, Any], fault: ErrorDetails) -> bool:
    """Mend a name or a choice that may be wrong only in its letter case. False if there is nothing to try."""
    try:
        *parents, name = fault["loc"]
        table: Any = data
        for parent in parents:
            table = table[parent]
        value = table[name]
    except (LookupError, TypeError, ValueError):
        return False
    if fault["type"] == "extra_forbidden" and (key := column_key(str(name))) not in table:
        table[key] = table.pop(name)
        return True
    if fault["type"] in ("enum", "literal_error") and isinstance(value, str) and value != value.lower():
        table[name] = value.lower()
        return True
    return False


def read_table(path: Path, required: Sequence[str]) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's line number and its stripped cells, keyed by column name in lower case with _ between words."""
    header = Header(required, set(required).issubset)
    text = read_text(path)
    try:
        for row in keyed_rows(delimited_rows(io.StringIO(text), find_separator(text, header)), header):
            if row.overflows:
                raise UserError(
                    f"line {row.line} has more cells than the header. "
                    "Put quotation marks round a cell that holds the separator."
                )
            yield row.line, row.cells
    except MissingColumnsError as error:
        missing = [name for name in required if name not in map(column_key, error.headings)]
        raise UserError(
            f"{path} has no column named {', '.join(missing)}. Its columns: {', '.join(error.headings) or 'none'}."
        ) from error
    except UserError as error:
        raise UserError(f"{path}: {error}") from error
