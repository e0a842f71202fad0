"""A labelled corpus: one table of reviews, or a folder with `reviews/` and perhaps `papers.parquet`."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from secondread.readers.files import InputFile, files_under
from secondread.readers.tables import PAPER_ID, ROW, read_table
from secondread.readers.tables.cells import parse_choice, parse_score, parse_yes_no
from secondread.readers.tables.columns import Spellings
from secondread.readers.tables.typed import is_parquet, scan_parquet
from secondread.records.corpus import AUTHORSHIPS, CORPUS_SCHEMA
from secondread.records.errors import InputError
from secondread.records.files import StrPath
from secondread.records.reviews import SCORE_COLUMNS

_TABLES = (".parquet", ".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".xlsx", ".xls", ".ods")
_SPELLINGS: Spellings = {
    **dict.fromkeys(CORPUS_SCHEMA, ()),
    "review_id": ("id",),
    "paper_id": PAPER_ID,
    "authorship": ("label",),
    "generator": ("model",),
    "text": ("review text", "review"),
}
_PAPER_SPELLINGS: Spellings = {"paper_id": (*PAPER_ID, "id"), "text": (), "title": (), "abstract": (), "decision": ()}
_GROUPS = ("source", "venue", "generator", "prompt")
_AUTHORSHIPS = {name: name.replace("_", " ") for name in AUTHORSHIPS}


@dataclass(frozen=True)
class Corpus:
    """`reviews` is in CORPUS_SCHEMA. A column that the files lack is null; `is_anchor` and `humanized` are false."""

    reviews: pl.LazyFrame
    papers: pl.LazyFrame | None


def open_corpus(path: StrPath) -> Corpus:
    path = Path(path)
    review_files, paper_files = _find_files(path) if path.is_dir() else ([path], [])
    if not review_files:
        raise InputError(f"{path} holds no table of reviews. Give a table, or a folder with tables in reviews/.")
    reviews = pl.concat([_reviews(InputFile.at(file)) for file in review_files])
    ids = reviews.select("review_id").collect().to_series()
    if ids.is_empty():
        raise InputError(f"{path} has a header but no reviews. Give a corpus with one review a row.")
    if len(repeated := ids.filter(ids.is_duplicated())):
        raise InputError(f"{path} has the review_id {repeated[0]!r} more than once. Give each review its own id.")
    papers = [_papers(InputFile.at(file)) for file in paper_files]
    return Corpus(reviews, pl.concat(papers, how="diagonal_relaxed") if papers else None)


def is_corpus(path: Path) -> bool:
    """Whether a table, or a folder of tables, labels its reviews in an `authorship` column."""
    tables = _find_files(path)[0] if path.is_dir() else [path]
    if not tables or tables[0].suffix.lower() not in _TABLES:
        return False
    try:
        return next(read_table(InputFile.at(tables[0]), {"authorship": ()}, ("authorship",)), None) is not None
    except InputError:
        return False


def _find_files(folder: Path) -> tuple[Sequence[Path], Sequence[Path]]:
    tables = [path for path in files_under(folder) if path.suffix.lower() in _TABLES]

    def called(name: str) -> list[Path]:
        return [path for path in tables if Path(path.relative_to(folder).parts[0]).stem.lower() == name]

    papers = called("papers")
    return called("reviews") or [path for path in tables if path.parent == folder and path not in papers], papers


def _reviews(file: InputFile) -> pl.LazyFrame:
    reviews = scan_parquet(file) if is_parquet(file) else None
    if reviews is None or not _is_exact(reviews):
        chunks = [_typed(file.name, chunk) for chunk in read_table(file, _SPELLINGS, ("text", "authorship"))]
        if not chunks:
            return pl.LazyFrame(schema=CORPUS_SCHEMA)
        numbered = pl.lit(f"{file.stem}-") + pl.int_range(1, pl.len() + 1).cast(pl.String)
        reviews = pl.concat(chunks).lazy().with_columns(pl.col("review_id").fill_null(numbered), *map(_usual, _GROUPS))
    return reviews.select(CORPUS_SCHEMA.names()).with_columns(
        pl.col("is_anchor", "humanized").fill_null(False), pl.col("text").fill_null("")
    )


def _usual(column: str) -> pl.Expr:
    """Each name in its commonest spelling, as "ICLR" and "iclr." would otherwise be two groups."""
    return pl.col(column).mode().min().over(_folded(column))


def _folded(column: str) -> pl.Expr:
    return pl.col(column).str.normalize("NFKC").str.to_lowercase().str.strip_chars_end(".")


def _is_exact(reviews: pl.LazyFrame) -> bool:
    """Whether a Parquet file needs no conversion, so that its texts can stay on disk until they are wanted."""
    schema = reviews.collect_schema()
    if any(schema.get(name) != kind for name, kind in CORPUS_SCHEMA.items()):
        return False
    is_sound = pl.col("authorship").is_in(AUTHORSHIPS).fill_null(False) & pl.col("review_id").is_not_null()
    return bool(reviews.select(is_sound.all()).collect().item())


def _typed(name: str, rows: pl.DataFrame) -> pl.DataFrame:
    authorship = parse_choice(name, rows, "authorship", _AUTHORSHIPS, "one of " + ", ".join(AUTHORSHIPS))
    return rows.drop(ROW).with_columns(
        authorship.fill_null("unknown"),
        _folded("split"),
        parse_score(rows["year"]).cast(pl.Int16, strict=False),
        *(parse_yes_no(name, rows, column) for column in ("is_anchor", "humanized")),
        *(parse_score(rows[column]).cast(pl.Float32) for column in SCORE_COLUMNS),
    )


def _papers(file: InputFile) -> pl.LazyFrame:
    if is_parquet(file):
        papers = scan_parquet(file)
        if papers.collect_schema().get("paper_id") == pl.String:
            return papers
    chunks = [chunk.drop(ROW) for chunk in read_table(file, _PAPER_SPELLINGS, ("paper_id",))]
    return pl.concat([pl.DataFrame(schema=dict.fromkeys(_PAPER_SPELLINGS, pl.String)), *chunks]).lazy()
