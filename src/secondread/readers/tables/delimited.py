"""CSV and TSV."""

import csv
import io
import re
from collections.abc import Collection, Generator, Iterator
from dataclasses import dataclass
from itertools import islice

import polars as pl

from secondread.readers.files import InputFile
from secondread.readers.limits import MAX_DOCUMENT_BYTES, MB, check_size
from secondread.readers.tables.table import (
    HEADER_ROWS,
    ROW,
    Table,
    column_names,
    count_known,
    find_header,
    frames_of,
    numbered,
)
from secondread.records.errors import InputError

BLOCK_BYTES = 24 * MB
_SEPARATORS = ",\t;|"
# The apostrophe that keeps a spreadsheet from running a cell, as our own CSV files have it.
_GUARD = r"^'([\t\r\n]|[\s\x00-\x1f\u{200b}\u{feff}]*[=+\-@＝＋－＠])"

csv.field_size_limit(MAX_DOCUMENT_BYTES)


@dataclass(frozen=True)
class Layout:
    separator: str
    spaced: bool  # typed with a space after each separator
    header_row: int
    header: list[str]


def find_layout(file: InputFile, known: Collection[str]) -> Layout:
    """The separator under which a row near the top looks most like a header."""
    head = file.head_text[: MB // 8]
    layouts = []
    for separator in sorted(_SEPARATORS, key=lambda separator: (separator == "\t") != (file.suffix == ".tsv")):
        rows = list(islice(csv.reader(io.StringIO(head), delimiter=separator), HEADER_ROWS)) or [[]]
        at = find_header(rows, known)
        spaced = len(rows[at]) > 1 and all(cell.startswith(" ") for cell in rows[at][1:])
        header = [cell.strip().strip('"') for cell in rows[at]] if spaced else rows[at]
        layouts.append(Layout(separator, spaced, at + 1, header))

    def likeness(layout: Layout) -> tuple[int, ...]:
        return count_known(layout.header, known), len(layout.header) > 1, -layout.header_row, len(layout.header)

    return max(layouts, key=likeness)


def delimited_table(file: InputFile, known: Collection[str]) -> Table:
    if re.match(r"\s*```", file.head_text):
        raise InputError(f"{file.name}, line 1: this ``` code fence does not end the file. Keep only the table.")
    layout = find_layout(file, known)
    names = column_names(file.name, layout.header)

    def read() -> Iterator[pl.DataFrame]:
        done = yield from _regular_blocks(file, layout, names)
        if done is not None:
            yield from frames_of(file.name, names, islice(_rows(file, layout), done, None))

    return Table(file.name, names, map(_unguarded, read()))


def _regular_blocks(file: InputFile, layout: Layout, names: list[str]) -> Generator[pl.DataFrame, None, int | None]:
    """Read with Polars, ten times as fast as with `csv`. At anything irregular, return the number of rows done."""
    done = layout.header_row
    first_line = file.head.partition(b"\n")[0]
    is_regular = done == 1 and not layout.spaced and b"\r" not in first_line[:-1] and first_line.count(b'"') % 2 == 0
    if not is_regular or file.encoding not in ("utf-8", "utf-8-sig"):
        return done
    schema = dict.fromkeys(names, pl.String)
    with file.open() as stream:
        stream.readline(MAX_DOCUMENT_BYTES)
        while block := stream.read(min(BLOCK_BYTES, file.size)):
            # A row ends at a line end outside quotes.
            parts, quotes, extra = [block], block.count(b'"'), 0
            while (quotes % 2 or not parts[-1].endswith(b"\n")) and (line := stream.readline(MB)):
                parts.append(line)
                quotes += line.count(b'"')
                if (extra := extra + len(line)) > 4 * MB:
                    return done
            try:
                frame = pl.read_csv(b"".join(parts), has_header=False, separator=layout.separator, schema=schema)
            except pl.exceptions.PolarsError:
                return done
            if quotes % 2 or _has_stray_line_end(frame):
                return done
            file.note_progress()
            yield numbered(frame, done + 1)
            done += frame.height
    return None


def _has_stray_line_end(frame: pl.DataFrame) -> bool:
    """Polars does not end a row at a lone carriage return, so it would join two rows of one column."""
    return frame.width == 1 and bool(frame.to_series().str.contains("\r([^\n]|$)").any())


def _rows(file: InputFile, layout: Layout) -> Iterator[tuple[int, list[str]]]:
    number = 0
    with file.open_text(newline="") as stream:
        reader = csv.reader(
            _lines(file, stream), delimiter=layout.separator, skipinitialspace=layout.spaced, strict=True
        )
        try:
            for number, cells in enumerate(reader, 1):
                yield number, cells
        except csv.Error as error:
            raise InputError(
                f"{file.name}, row {number + 1}: a quoted text does not end properly ({error}). If the file is cut "
                'short, export it again; if it was typed, write each " inside a quoted text as "".'
            ) from error


def _lines(file: InputFile, stream: io.TextIOWrapper) -> Iterator[str]:
    for number, line in enumerate(iter(lambda: stream.readline(MAX_DOCUMENT_BYTES + 1), ""), 1):
        if len(line) > MAX_DOCUMENT_BYTES:
            check_size(f"{file.name}, line {number},", len(line), MAX_DOCUMENT_BYTES, "Export the table again.")
        if not number % 4096:
            file.note_progress()
        yield line


def _unguarded(frame: pl.DataFrame) -> pl.DataFrame:
    guarded = [column for column in frame if column.name != ROW and column.str.starts_with("'").any()]
    return frame.with_columns(column.str.replace(_GUARD, "$1") for column in guarded)
