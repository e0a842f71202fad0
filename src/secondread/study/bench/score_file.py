"""A detector that ran elsewhere, and left a table of scores."""

from pathlib import Path

import polars as pl

from secondread.readers.files import InputFile
from secondread.readers.tables import ROW, read_table
from secondread.readers.tables.cells import is_filled, parse_number
from secondread.records.errors import InputError
from secondread.study.bench.scores import Scored


def scores_from_file(path: Path, reviews: pl.DataFrame) -> Scored:
    """The table has `review_id` and `score`, which is high for AI."""
    chunks = list(read_table(InputFile.at(path), {"review_id": ("id",), "score": ()}, ("review_id", "score")))
    if not chunks:
        raise InputError(f"{path} has a header but no scores. Give one review a row.")
    rows = pl.concat(chunks)
    numbers = parse_number(rows["score"])
    if (bad := rows.filter(numbers.is_null() & is_filled(rows["score"]))).height:
        raise InputError(f"{path}, row {bad[ROW][0]}: the score is {bad['score'][0][:50]!r}. Write a plain number.")
    scores = rows.with_columns(score=numbers).filter(numbers.is_finite()).unique(["review_id", "score"])
    if (twice := scores.filter(pl.col("review_id").is_duplicated()).sort(ROW)).height:
        raise InputError(f"{path}, row {twice[ROW][0]}: {twice['review_id'][0]!r} has two scores. Keep one.")
    joined = reviews.join(scores.drop(ROW), on="review_id", how="left", maintain_order="left")
    if not joined["score"].count():
        raise InputError(
            f"{path} scores none of the benchmark's reviews. Its ids must be the corpus's, such as "
            f"{reviews['review_id'][0]!r}."
        )
    reason = pl.when(pl.col("score").is_null()).then(pl.lit("no score in the file"))
    return Scored(joined.with_columns(reason=reason, seconds=pl.lit(None, pl.Float64)), f"scores in {path.name}")
