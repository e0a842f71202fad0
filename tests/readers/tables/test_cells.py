from datetime import datetime

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from secondread.readers.tables.cells import parse_number, parse_score, parse_time


def column(*cells):
    return pl.Series("cell", cells, pl.String)


def test_scores():
    spelled = {"6: Weak accept": 6, "3 good": 3, "4,5": 4.5, "−2": -2, "3/5": 3, "４": 4, "4.5e0": 4.5, "3. Good": 3}
    spelled |= dict.fromkeys(["A", "NaN", "inf", "1e999", "#DIV/0!", "3D", None])
    assert parse_score(column(*spelled)).to_list() == list(spelled.values())


def test_numbers():
    spelled = {"0,5": 0.5, "5E-01": 0.5, "－０．５": -0.5, "−0.5": -0.5, "(0.5)": -0.5, "0.5-": -0.5}
    spelled |= dict.fromkeys(["about 3", "3 good", "1,234.5", "#DIV/0!", None])
    assert parse_number(column(*spelled)).to_list() == list(spelled.values())


@pytest.mark.parametrize(
    "cell",
    [
        "2024-01-31T15:04:00Z", "2024/1/31 15:04", "31.01.2024 15:04", "31/01/2024 15:04", "1/31/2024 3:04:00 PM",
        "31 Jan 2024, 15:04", "January 31, 2024 3:04pm", "2024-01-31 07:04:00 -08:00", "2024-01-31 16:04:00.000+0100",
        "1706713440", "1706713440000", "45322.627777778",
    ],
)  # fmt: skip
def test_times(cell):
    assert parse_time(column(cell)).to_list() == [datetime(2024, 1, 31, 15, 4)]


def test_an_ambiguous_date_is_settled_by_its_column_or_left_blank():
    assert parse_time(column("01/02/2024")).to_list() == [None]
    assert parse_time(column("01/02/2024", "13/02/2024"))[0] == datetime(2024, 2, 1)
    assert parse_time(column("01/02/2024", "02/13/2024"))[0] == datetime(2024, 1, 2)


@given(st.lists(st.text("0123456789-/.:, eT+apm٣", max_size=25), max_size=20))
def test_no_cell_makes_a_parser_fail(cells):
    assert len(parse_time(column(*cells))) == len(parse_score(column(*cells))) == len(cells)
