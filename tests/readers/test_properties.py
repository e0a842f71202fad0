"""What holds for any input."""

import contextlib
import csv
import html
import io
import json
from unittest import mock

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.exports import WRITERS, in_papers
from secondread.readers.files import InputFile
from secondread.readers.json_records import read_records
from secondread.readers.markup import html_text
from secondread.readers.tables import open_tables
from secondread.records.errors import InputError
from secondread.records.reviews import REVIEW_SCHEMA
from tests.readers.reading import MORE, PROSE, cells, read, write

AWKWARD = st.text("ab é\"',;\t\n\\<>&{}[]😀", max_size=12)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | AWKWARD,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(AWKWARD, inner, max_size=3),
    max_leaves=6,
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("properties")


def held(name, text):
    return InputFile.holding(name, io.BytesIO(text.encode()))


@given(
    st.lists(st.tuples(AWKWARD, AWKWARD), max_size=6),
    st.sampled_from(",;\t"),
    st.sampled_from(["\n", "\r\n"]),
    st.integers(1, 60),
)
def test_csv_cells_come_back_wherever_a_block_ends(rows, separator, line_end, block):
    text = io.StringIO()
    rows = [(f"x{first}", f"x{second}") for first, second in rows]
    csv.writer(text, delimiter=separator, lineterminator=line_end).writerows([("id", "text"), *rows])
    with mock.patch("secondread.readers.tables.delimited.BLOCK_BYTES", block):
        [table] = open_tables(held("t.csv", text.getvalue()), {"id", "text"})
        assert [(row["id"], row["text"]) for row in table.rows()] == [(a.strip(), b.strip()) for a, b in rows]


@given(st.lists(st.text('ab" ', max_size=5), max_size=8), st.integers(1, 40))
def test_stray_quotes_lose_no_row(texts, block):
    lines = "".join(f"{number},x{text}x\n" for number, text in enumerate(texts))
    with mock.patch("secondread.readers.tables.delimited.BLOCK_BYTES", block):
        [table] = open_tables(held("t.csv", "id,text\n" + lines), {"id", "text"})
        assert [row["text"] for row in table.rows()] == [f"x{text}x" for text in texts]


@given(
    st.lists(st.fixed_dictionaries({"id": JSON}), max_size=5),
    st.booleans(),
    st.sampled_from([None, 1]),
    st.integers(1, 9),
)
def test_json_records_come_back_wherever_a_block_ends(records, as_lines, indent, block):
    text = "\n".join(map(json.dumps, records)) if as_lines else json.dumps(records, indent=indent)
    with mock.patch("secondread.readers.json_records.BLOCK_CHARACTERS", block):
        assert list(read_records(held("t.json", text))) == records


@given(
    st.lists(st.text('a/*,]}"\\\n ', max_size=8), max_size=4),
    st.sampled_from(["", " // it's \"odd,]\n", '/* a\n // " * */', "/**/ /**/"]),
    st.sampled_from(["", ",", ", ,"]),
    st.integers(1, 30),
)
def test_comments_and_trailing_commas_change_no_text(texts, comment, comma, block):
    records = (f'{{{comment}"text": {json.dumps(text)}{comma}{comment}}}' for text in texts)
    content = f"{comment}[{f',{comment}'.join(records)}{comma}{comment}]{comment.rstrip()}"
    with mock.patch("secondread.readers.json_records.BLOCK_CHARACTERS", block):
        assert [record["text"] for record in read_records(held("t.json", content))] == texts


@settings(max_examples=30)
@given(AWKWARD, st.sampled_from([{}, {"readers": ["a", "b"]}]))
def test_pythons_spelling_of_a_field_comes_back(folder, text, readers):
    table = pl.DataFrame({"forum": ["F"], "review": [repr({"value": f"x{text}x"} | readers)]})
    assert cells(write(folder, "repr.csv", table), "text") == [f"x{text}x"]


@given(st.lists(st.text("ab<>&/p\"' ", min_size=1).map(lambda text: f"x{text}x"), min_size=1, max_size=4))
def test_html_gives_back_escaped_paragraphs(paragraphs):
    assert html_text("\n".join(f'<p class="a">{html.escape(text)}</p>' for text in paragraphs)) == "\n\n".join(
        paragraphs
    )


@settings(max_examples=25)
@given(
    st.lists(st.text("=+-@ 1a\"',\n", max_size=6).map(lambda text: f"{text}x".lstrip("' \n")), min_size=1, max_size=4)
)
def test_our_own_csv_reads_back_the_same(folder, texts):
    from secondread.report.spreadsheet import write_csv

    write_csv(pl.DataFrame({"paper_id": texts, "text": texts}), folder / "own.csv")
    assert cells(folder / "own.csv", "paper_id", "text") == [(text, text) for text in texts]


@pytest.fixture(scope="module")
def exports(folder):
    reviews = in_papers(pl.DataFrame({"text": [f"{PROSE}\n\n{MORE}", MORE]}))
    names = [name for name in WRITERS if "." in name]
    for name in names:
        WRITERS[name](reviews, folder / name)
    return {name: (folder / name).read_bytes() for name in names}


@settings(max_examples=300)
@given(st.data())
def test_a_damaged_export_is_read_or_refused(folder, exports, data):
    name = data.draw(st.sampled_from(sorted(exports)))
    content = exports[name]
    at, cut = data.draw(st.integers(0, len(content))), data.draw(st.sampled_from([0, 1, 7, 10**6]))
    with contextlib.suppress(InputError):
        reviews, _ = read(
            write(folder, f"damaged-{name}", content[:at] + data.draw(st.binary(max_size=3)) + content[at + cut :])
        )
        assert reviews.schema == REVIEW_SCHEMA and reviews["review_id"].is_unique().all()


KEYS = """id forum content invitations details replies signatures secondread pid rid reviews reviewform papers
    ordinal rtype status text value metadata histories comments type order"""
RECORDS = st.recursive(
    st.none() | st.integers(-2, 9) | st.sampled_from(["", "V/-/Official_Review", PROSE]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS.split()), inner, max_size=5),
    max_leaves=12,
)


@settings(max_examples=200)
@given(
    st.dictionaries(st.sampled_from(KEYS.split()), RECORDS, max_size=6),
    st.sampled_from([None, "openreview", "hotcrp", "asap"]),
)
def test_json_of_any_shape_is_read_or_refused(folder, record, format):
    with contextlib.suppress(InputError):
        assert read(write(folder, "shape.json", [record]), format=format)[0].schema == REVIEW_SCHEMA
