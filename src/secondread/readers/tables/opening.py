"""Tell a table's format by its content, and open it."""

from collections.abc import Collection, Iterator, Mapping, Sequence

import polars as pl

from secondread.readers.files import InputFile
from secondread.readers.json_records import is_json, read_records
from secondread.readers.tables.cells import clean_id, clean_text
from secondread.readers.tables.columns import Spellings, known_keys, listed, match_columns
from secondread.readers.tables.delimited import delimited_table
from secondread.readers.tables.spreadsheet_xml import is_spreadsheet_xml, spreadsheet_xml_tables
from secondread.readers.tables.table import ROW, Table
from secondread.readers.tables.typed import is_parquet, parquet_table, records_table
from secondread.readers.tables.workbooks import is_workbook, workbook_tables
from secondread.records.errors import InputError


def table_format(file: InputFile) -> str | None:
    """One of "parquet", "excel", "excel-xml", "json" or "csv", or None if nothing says that it is a table."""
    if is_workbook(file):
        return "excel"
    if is_parquet(file):
        return "parquet"
    if is_spreadsheet_xml(file):
        return "excel-xml"
    if is_json(file):
        return "json"
    return "csv" if file.suffix in (".csv", ".tsv", ".tab", ".xls", ".xlsx") else None


def open_tables(file: InputFile, known: Collection[str]) -> Iterator[Table]:
    """The file's table, or one for each sheet. `known` holds the keys of the column names that mark a header."""
    match table_format(file):
        case "excel":
            yield from workbook_tables(file, known)
        case "parquet":
            yield parquet_table(file)
        case "excel-xml":
            yield from spreadsheet_xml_tables(file, known)
        case "json":
            yield records_table(file.name, read_records(file))
        case _:
            yield delimited_table(file.unfenced(), known)


def read_table(
    file: InputFile, spellings: Spellings, required: Sequence[str], named: Mapping[str, str] | None = None
) -> Iterator[pl.DataFrame]:
    """Chunks with ROW and a text column for each of `spellings`, null where the table lacks it.

    A column whose name ends in `_id` is cleaned as an id. Sheets that lack a required column are passed over.
    """
    if not file.size:
        raise InputError(f"{file.name} is empty. Export or download it again.")
    lacking, found = [], False
    for table in open_tables(file, known_keys(spellings, named)):
        matched = match_columns(table.name, table.columns, spellings, named)
        if missing := [name for name in required if name not in matched]:
            lacking.append(f"{table.name} has no '{missing[0]}' column. Its columns are {listed(table.columns)}.")
            continue
        found = True
        for chunk in table.chunks():
            matched = match_columns(table.name, chunk.columns, spellings, named)
            cells = (chunk[matched[name]] if name in matched else chunk[ROW].clear(chunk.height) for name in spellings)
            columns = (
                (clean_id if name.endswith("_id") else clean_text)(column.cast(pl.String)).alias(name)
                for name, column in zip(spellings, cells, strict=True)
            )
            yield pl.DataFrame([chunk[ROW], *columns])
    if not found:
        cause = lacking[0] if lacking else f"{file.name} holds no table."
        raise InputError(f"{cause} Name the columns {', '.join(required)}.")
