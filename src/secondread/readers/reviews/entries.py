"""What a reader yields for each entry of a file, and how entries become typed reviews."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import polars as pl

from secondread.readers.limits import MAX_REVIEW_CHARACTERS
from secondread.readers.tables import ROW, Table
from secondread.readers.tables.cells import clean_id, clean_text, parse_choice, parse_score, parse_time, parse_yes_no
from secondread.readers.tables.columns import find_column
from secondread.readers.tables.table import FILE, place, text_frame
from secondread.records.errors import InputError
from secondread.records.reviews import REVIEW_SCHEMA, SCORE_COLUMNS

Review = dict[str, str | None]  # columns of REVIEW_SCHEMA, and perhaps ROW, as the file spells them


@dataclass(frozen=True)
class Skip:
    """Entries that are not reviews."""

    reason: str
    count: int = 1


Entry = Review | pl.DataFrame | Skip  # a frame holds many reviews, with ROW
Entries = Iterator[Entry]


class NoReviewsError(InputError):
    """A file of a known kind that holds no reviews. Beside files that do, it is only passed over."""

    def __init__(self, name: str, what: str, remedy: str) -> None:
        super().__init__(f"{name} is {what}. {remedy}")
        self.what = what


_SOME_LLM = "( ?(llms?|ai)( use)?)?"
_POLICIES = {
    "none": rf"(none|no{_SOME_LLM}( allowed)?|not allowed|{_SOME_LLM} ?(forbidden|prohibited|banned))",
    "polishing": r"(polish(ing|ed)?|editing)( only| allowed)?",
    "disclosure": r"(disclos(ure|e)|(allowed )?with disclosure)( required)?",
}


def required_column(table: Table, *names: str) -> str:
    column = find_column(table.columns, *names)
    if column is None:
        raise InputError(
            f"{table.name} has no column '{names[0]}'. Give the file as downloaded, or leave --format out."
        )
    return column


def frame_of(reviews: Sequence[Review]) -> pl.DataFrame:
    names = set().union(*reviews)
    frame = text_frame({name: [review.get(name) for review in reviews] for name in names})
    return frame.with_columns(pl.col(ROW).cast(pl.Int64))


def typed_reviews(rows: pl.DataFrame) -> pl.DataFrame:
    """Text columns as REVIEW_SCHEMA has them, with FILE and ROW beside them. Ids may still be null."""
    parsers: dict[str, Callable[[pl.Series], pl.Series]] = {
        "review_id": clean_id,
        "paper_id": clean_id,
        "reviewer": clean_text,
        "area_chair": clean_text,
        "text": lambda cells: clean_text(cells).fill_null(""),
        **dict.fromkeys(SCORE_COLUMNS, parse_score),
        "modified": parse_time,
        "policy": lambda _: parse_choice("", rows, "policy", _POLICIES, "none, polishing or disclosure"),
        "disclosed": lambda _: parse_yes_no("", rows, "disclosed"),
        "venue_ai": lambda _: parse_yes_no("", rows, "venue_ai"),
    }
    typed = rows.with_columns(parse(rows[column]) for column, parse in parsers.items() if column in rows)
    absent = (pl.lit(None, kind).alias(column) for column, kind in REVIEW_SCHEMA.items() if column not in rows)
    typed = typed.with_columns(absent).with_columns(pl.col("venue_ai").fill_null(False))
    _check_length(typed)
    return typed.select(*REVIEW_SCHEMA, FILE, ROW)


def _check_length(reviews: pl.DataFrame) -> None:
    text = pl.col("text").str
    long = reviews.filter(text.len_bytes() > MAX_REVIEW_CHARACTERS).filter(text.len_chars() > MAX_REVIEW_CHARACTERS)
    if long.height:
        raise InputError(
            f"{place(long)}: the review has {len(long['text'][0]):,} characters, and the limit is "
            f"{MAX_REVIEW_CHARACTERS:,}. Shorten or remove it; if it holds several reviews, give each its own row."
        )
