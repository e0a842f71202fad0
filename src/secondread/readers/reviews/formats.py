"""Tell each file's format by its content, and hand it to its reader. A new reader gets a line in a table here."""

from collections.abc import Callable, Generator, Iterable, Iterator
from itertools import chain, islice
from typing import TypeVar

import polars as pl

from secondread.readers.files import InputFile
from secondread.readers.json_records import Record, read_records
from secondread.readers.reviews import cmt, datasets, easychair, hotcrp, hotcrp_text, ojs, openreview, pasted, plain
from secondread.readers.reviews.documents import is_packed_document, text_blocks
from secondread.readers.reviews.entries import Entries, Entry, NoReviewsError, Skip
from secondread.readers.reviews.forms import Form
from secondread.readers.reviews.inputs import FoundFile
from secondread.readers.tables import Table, open_tables, table_format
from secondread.readers.tables.typed import frame_table, records_table
from secondread.records.errors import InputError

# For each format: how to know it, and how to read it. The first that fits is taken.
_TABLE_READERS: dict[str, tuple[Callable[[Table], bool], Callable[[Table, Form], Entries]]] = {
    "cmt": (cmt.is_table, cmt.read_table),
    "easychair": (easychair.is_table, easychair.read_table),
    "hotcrp": (hotcrp.is_table, hotcrp.read_table),
    "ojs": (ojs.is_table, ojs.read_table),
    "openreview": (openreview.is_table, openreview.read_table),
    "table": (lambda table: True, plain.read_table),
}
_RECORD_READERS: dict[str, tuple[Callable[[Record], bool], Callable[[str, Iterable[Record], Form], Entries]]] = {
    "openreview": (openreview.is_note, openreview.read_notes),
    "hotcrp": (hotcrp.is_record, hotcrp.read_records),
    "peerread": (datasets.is_peerread, datasets.read_papers),
    "asap": (datasets.is_paper, datasets.read_papers),
}
_TEXT_READERS: dict[str, tuple[Callable[[str], bool], Callable[[FoundFile, Iterable[str], Form], Entries]]] = {
    "hotcrp": (hotcrp_text.is_text, hotcrp_text.read_text),
    "openreview": (pasted.is_forum, pasted.read_forum),
    "easychair": (pasted.is_easychair_mail, pasted.read_easychair_mail),
    "pasted": (pasted.is_numbered, pasted.read_numbered),
    "text": (lambda head: True, pasted.read_one),
}
FORMATS = tuple(sorted({*_TABLE_READERS, *_RECORD_READERS, *_TEXT_READERS}))

_Reading = Generator[Entry, None, str]  # returns the format that it found
_Seen = TypeVar("_Seen")
_Reader = TypeVar("_Reader")


def check_format(format: str | None) -> None:
    if format is not None and format not in FORMATS:
        raise InputError(f"There is no format {format!r}. Choose from {', '.join(FORMATS)}.")


def read_frame(name: str, frame: pl.DataFrame, format: str | None, form: Form) -> _Reading:
    return _read_tables(name, [frame_table(name, frame)], format, form)


def read_file(found: FoundFile, format: str | None, form: Form) -> _Reading:
    file = found.file
    if found.is_named_as_other:
        raise NoReviewsError(file.name, "not a review, to judge by its name or folder", "If it is one, name it itself.")
    if not file.head_text or file.head_text.isspace():
        cause = file.name, "an empty file", "Export or save it again."
        raise NoReviewsError(*cause) if found.in_folder else InputError(str(NoReviewsError(*cause)))
    kind = _kind(file, format, form)
    try:
        if kind is None:
            return (yield from _read_text(found, format, form))
        if kind == "json":
            return (yield from _read_json(file, format, form))
        return (yield from _read_tables(file.name, open_tables(file, plain.header_keys(form.columns)), format, form))
    except plain.NoTextError as error:
        if not found.in_folder:
            raise
        raise NoReviewsError(file.name, "a table without a column of review text", str(error)) from error


def _kind(file: InputFile, format: str | None, form: Form) -> str | None:
    """The table format, or None for running text."""
    if format in ("text", "pasted"):
        return None
    kind = table_format(file)
    if kind or is_packed_document(file):
        return kind
    head = file.unfenced().head_text.lstrip("\n")
    is_table = format not in (None, *_TEXT_READERS) or plain.starts_with_header(head, form.columns)
    return "csv" if is_table else None


def _read_text(found: FoundFile, format: str | None, form: Form) -> _Reading:
    blocks = (block.replace("\xa0", " ") for block in text_blocks(found.file))
    first = next(blocks, "")
    format, read = _choose(found.file.name, _TEXT_READERS, format, first)
    yield from read(found, chain([first], blocks), form)
    return format


def _read_json(file: InputFile, format: str | None, form: Form) -> _Reading:
    rest = read_records(file)
    first = list(islice(rest, 1))
    if not first:
        return "table"
    records: Iterator[Record] = chain(first, rest)
    fitting = (name for name, (fits, _) in _RECORD_READERS.items() if fits(first[0]))
    if (chosen := format or next(fitting, "table")) in _RECORD_READERS:
        yield from _RECORD_READERS[chosen][1](file.name, records, form)
        return chosen
    return (yield from _read_tables(file.name, [records_table(file.name, records)], format, form))


def _read_tables(name: str, tables: Iterable[Table], format: str | None, form: Form) -> _Reading:
    """Sheets without reviews are passed over and accounted for, unless no sheet has any."""
    found, passed_over = None, []
    for table in tables:
        chosen, read = _choose(name, _TABLE_READERS, format, table)
        try:
            yield from read(table, form)
            yield Skip("a row of totals", table.rows_of_totals)
            found = found or chosen
        except (plain.NoTextError, NoReviewsError) as error:
            passed_over.append(error)
    if found is None and passed_over:
        raise passed_over[0]
    yield Skip("a sheet without reviews", len(passed_over))
    return found or "table"


def _choose(
    name: str, readers: dict[str, tuple[Callable[[_Seen], bool], _Reader]], format: str | None, seen: _Seen
) -> tuple[str, _Reader]:
    chosen = format or next(name for name, (fits, _) in readers.items() if fits(seen))
    if chosen not in readers:
        raise InputError(f"{name} cannot be read as {format}. Leave --format out, or choose from {', '.join(readers)}.")
    return chosen, readers[chosen][1]
