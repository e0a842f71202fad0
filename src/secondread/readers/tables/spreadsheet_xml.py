"""SpreadsheetML 2003, the XML that CMT saves under the name `Reviews.xls`."""

import re
from collections.abc import Collection, Iterator
from itertools import chain, groupby, islice
from typing import Any

from secondread.readers.files import InputFile
from secondread.readers.limits import MB, too_deep
from secondread.readers.tables.table import HEADER_ROWS, Cells, Table, check_width, column_names, find_header, frames_of
from secondread.records.errors import InputError

_NAMESPACE = "urn:schemas-microsoft-com:office:spreadsheet"
_SHEET, _ROW, _CELL, _DATA, _NAME, _INDEX, _MERGED = (
    f"{{{_NAMESPACE}}}{name}" for name in ("Worksheet", "Row", "Cell", "Data", "Name", "Index", "MergeAcross")
)
# .NET writes control characters so, although XML forbids them.
_FORBIDDEN = re.compile(rb"&#(?:x0*(?:[0-8BbCcEeFf]|1[0-9A-Fa-f]|[Ff]{3}[EeFf])|0*(?:[0-8]|1[124-9]|2[0-9]|3[01]));")
_CONTROLS = bytes(set(range(32)) - set(b"\t\n\r"))
_AS_SPACES = bytes.maketrans(_CONTROLS, b" " * len(_CONTROLS))

_Row = tuple[str, int, Cells]  # its sheet, its number and its cells


def is_spreadsheet_xml(file: InputFile) -> bool:
    start = file.head_text[:4096]
    return start.lstrip().startswith("<") and _NAMESPACE in start and "Workbook" in start


def spreadsheet_xml_tables(file: InputFile, known: Collection[str]) -> Iterator[Table]:
    for sheet, rows in groupby(_rows(file), key=lambda row: row[0]):
        top = list(islice(rows, HEADER_ROWS))
        at = find_header([cells for _, _, cells in top], known)
        name = f"{file.name}, sheet '{sheet}'"
        names = column_names(name, top[at][2])
        body = ((number, cells) for _, number, cells in chain(top[at + 1 :], rows))
        yield Table(name, names, frames_of(name, names, body))


def _rows(file: InputFile) -> Iterator[_Row]:
    from lxml import etree

    sheet, number = "", 0
    try:
        for element in _elements(file):
            table = element.getparent()
            name = table.getparent().get(_NAME, "")
            number = int(element.get(_INDEX) or (number + 1 if name == sheet else 1))
            sheet = name
            yield sheet, number, _cells(file.name, element)
            element.clear()
            del table[: table.index(element)]
    except (etree.XMLSyntaxError, ValueError, AttributeError) as error:
        if "depth" in str(error):
            raise too_deep(file.name) from error
        raise InputError(f"{file.name} is damaged or cut short ({error}). Download it again.") from error


def _elements(file: InputFile) -> Iterator[Any]:
    from lxml import etree

    parser = etree.XMLPullParser(tag=_ROW, resolve_entities=False, remove_blank_text=True, collect_ids=False)
    is_wide = (file.encoding or "").startswith(("utf-16", "utf-32"))
    with file.open() as stream:
        while block := stream.read(MB // 4) + stream.readline(MB):
            parser.feed(block if is_wide else _FORBIDDEN.sub(b" ", block).translate(_AS_SPACES))
            file.note_progress()
            yield from (element for _, element in parser.read_events())
    parser.close()


def _cells(name: str, row: Any) -> Cells:
    cells: list[str | None] = []
    for cell in row.iterchildren(_CELL):
        has_place = cell.keys()
        if has_place and (index := cell.get(_INDEX)):
            _pad(name, cells, int(index) - 1)
        if len(cell) and (data := cell[0]).tag == _DATA:
            cells.append("".join(data.itertext()) if len(data) else data.text)
        else:
            cells.append(None)
        if has_place and (merged := cell.get(_MERGED)):
            _pad(name, cells, len(cells) + int(merged))
    return cells


def _pad(name: str, cells: list[str | None], width: int) -> None:
    check_width(name, width)
    cells.extend([None] * (width - len(cells)))
