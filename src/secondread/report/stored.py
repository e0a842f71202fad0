"""Read back the tables that an output folder keeps from one scan to the next."""

import os
from collections.abc import Sequence
from pathlib import Path

import polars as pl

from secondread.readers.files import InputFile
from secondread.readers.tables.cells import parse_score
from secondread.readers.tables.opening import read_table
from secondread.records.errors import InputError


def read_stored(path: Path, columns: Sequence[str], version: int) -> pl.DataFrame:
    """The named columns as text, or no rows where there is no file. The column `format` holds the version."""
    names = [*columns, "format"]
    chunks = [pl.DataFrame(schema=dict.fromkeys(names, pl.String))]
    if os.path.isfile(path):  # noqa: PTH113 - Path.is_file raises where the folder may not be read
        try:
            spellings = {name: (name,) for name in names}
            chunks += (chunk.select(names) for chunk in read_table(InputFile.at(path), spellings, names))
        except InputError as error:
            raise InputError(f"{error} Or restore the file, or move it out of the output folder.") from error
    table = pl.concat(chunks)
    if (parse_score(table["format"]) > version).any():
        raise InputError(f"{path} was written by a newer secondread. Upgrade, or move it out of the output folder.")
    return table.drop("format")
