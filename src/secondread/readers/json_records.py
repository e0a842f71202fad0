"""The records of a JSON or JSON Lines file, read piece by piece."""

import io
import json
import re
from collections.abc import Iterator
from typing import Any

from secondread.readers.files import InputFile
from secondread.readers.limits import MAX_NESTING, MAX_WHOLE_BYTES, MB, check_size, too_deep
from secondread.records.errors import InputError

Record = dict[str, Any]

BLOCK_CHARACTERS = MB // 4
_START = re.compile(r'(?:\s|//.*)*+(\[(?:\s|//.*)*+[\[{"\]]|\{(?:\s|//.*)*+["}])')
_GAP = re.compile(r"[\s,]*")
_CUT_COMMENT = re.compile(r"//[^\n]*+\Z|/\*(?:[^*]++|\*(?!/))*+\Z")
_KEPT = rf'"(?:[^"\\]++|\\.)*+"?|,[\s,]*+(?![\]}}])|{_CUT_COMMENT.pattern}'
_KEPT_OR_EXTRA = re.compile(rf"(?s)(?P<kept>{_KEPT})|//[^\n]*|/\*.*?\*/|,[\s,]*")
_WRAPPERS = ("notes", "reviews", "anchors", "papers", "data", "records", "rows", "items", "results")
# An object with one of these is a paper or a venue, and its list is only a part of it.
_OWN_KEYS = {"id", "pid", "paper_id", "submission_id", "forum", "reviewform"}


def is_json(file: InputFile) -> bool:
    return file.suffix in (".json", ".jsonl", ".ndjson") or bool(_START.match(file.unfenced().head_text))


def read_records(file: InputFile) -> Iterator[Record]:
    """Each object of an array, of a file with one on each line, or of a wrapper such as {"reviews": [...]}."""
    file = file.unfenced()
    with file.open_text() as stream:
        for value in _Values(file, stream):
            _check_nesting(value, file.name)
            yield from _records_in(value, file.name)
            file.note_progress()


def as_text(value: Any) -> str | None:
    """A JSON value as a table's cell would hold it."""
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, dict):
        return as_text(value.get("value"))
    if isinstance(value, list):
        return "\n".join(filter(None, map(as_text, value)))
    return str(value).removesuffix(".0")


def objects_in(value: Any) -> list[Record]:
    """The objects of what should be a list of objects."""
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _records_in(value: Any, name: str) -> Iterator[Record]:
    if isinstance(value, str):
        yield {"text": value}
    elif isinstance(value, list):
        for item in value:
            yield from _records_in(item, name)
    elif not isinstance(value, dict):
        raise InputError(f"{name} has the bare value {json.dumps(value)} where a record belongs. Export it again.")
    elif (wrapped := _wrapped(value)) is not None:
        yield from _records_in(wrapped, name)
    else:
        yield value


def _wrapped(value: Record) -> list[Any] | None:
    if "text" in value and isinstance(value["text"], dict | list) and (rows := _from_columns(value)):
        return rows
    if _OWN_KEYS.isdisjoint(value) and "text" not in value:
        for key in _WRAPPERS:
            if isinstance(value.get(key), list):
                return list(value[key])
    return None


def _from_columns(value: Record) -> list[Record] | None:
    """The rows of a table stored column by column, as pandas does by default."""
    columns = [list(column.values()) if isinstance(column, dict) else column for column in value.values()]
    if all(isinstance(column, list) and len(column) == len(columns[0]) for column in columns):
        rows = [dict(zip(value, cells, strict=True)) for cells in zip(*columns, strict=True)]
        return rows if all(isinstance(row["text"], str | None) for row in rows) else None
    return None


def _check_nesting(value: Any, name: str) -> None:
    level = [value] if type(value) in (dict, list) else []
    for _ in range(MAX_NESTING):
        level = [
            child
            for parent in level
            for child in (parent.values() if type(parent) is dict else parent)
            if type(child) is dict or type(child) is list
        ]
        if not level:
            return
    raise too_deep(name)


class _Values:
    """The items of a top-level array, or else the top-level values, without holding the whole file."""

    def __init__(self, file: InputFile, stream: io.TextIOWrapper) -> None:
        self._file, self._stream = file, stream
        self._text, self._at, self._lines_passed = "", 0, 0
        self._decode = json.JSONDecoder(strict=False).raw_decode

    def __iter__(self) -> Iterator[Any]:
        in_array = False
        while character := self._next_character():
            if character == ("]" if in_array else "["):
                in_array = not in_array
                self._at += 1
            else:
                yield from self._value()
        if in_array:
            raise self._damaged("the closing ] is missing", len(self._text))

    def _next_character(self) -> str:
        while True:
            gap = _GAP.match(self._text, self._at)
            self._at = gap.end() if gap else self._at
            if self._at < len(self._text) or not self._read_on():
                return self._text[self._at : self._at + 1]

    def _value(self) -> list[Any]:
        """The next value, or none if the text had to be extended or tidied first."""
        try:
            value, self._at = self._decode(self._text, self._at)
        except RecursionError:
            raise too_deep(self._file.name) from None
        except json.JSONDecodeError as error:
            is_cut = error.msg.startswith("Unterminated") or _CUT_COMMENT.match(self._text, error.pos)
            ran_out = bool(is_cut) or len(self._text) - error.pos < 16
            if (ran_out and self._read_on()) or self._drop_extras(is_last=ran_out):
                return []
            raise self._damaged(error.msg.removesuffix(" at").removesuffix(" starting"), error.pos) from None
        except ValueError:
            raise self._damaged("a number is too long", self._at) from None
        return [value]

    def _drop_extras(self, is_last: bool) -> bool:
        """Remove the comments and trailing commas of JSON that was edited by hand, and say if there were any."""
        rest = self._text[self._at :] + "\n" * is_last
        tidy = _KEPT_OR_EXTRA.sub(lambda match: match["kept"] or " " + "\n" * match[0].count("\n"), rest)
        if tidy != rest:
            self._text = self._text[: self._at] + tidy
        return tidy != rest

    def _read_on(self) -> bool:
        held = len(self._text) - self._at
        # A value that outgrows several blocks is most often the whole file, and every try parses it from its start.
        is_whole_file = held > 32 * BLOCK_CHARACTERS
        if is_whole_file:
            check_size(self._file.name, self._file.size, MAX_WHOLE_BYTES, "Save it with one record on each line.")
        more = self._stream.read(-1 if is_whole_file else max(BLOCK_CHARACTERS, held))
        if more:
            self._lines_passed += self._text.count("\n", 0, self._at)
            self._text, self._at = self._text[self._at :] + more, 0
        return bool(more)

    def _damaged(self, cause: str, position: int) -> InputError:
        line = self._lines_passed + self._text.count("\n", 0, position) + 1
        return InputError(
            f"{self._file.name}, line {line}: this is not valid JSON ({cause}). "
            "Mend that line or, if the file is cut short, export it again."
        )
