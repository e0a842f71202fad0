"""The study's published dataset, from a folder or the hub, as a corpus."""

import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import polars as pl

from secondread.readers.corpus import open_corpus
from secondread.readers.files import InputFile
from secondread.readers.reviews.fields import Role, role_of
from secondread.readers.tables import ROW, column_key, open_tables
from secondread.readers.tables.cells import clean_id, parse_choice
from secondread.readers.tables.columns import listed, named_column
from secondread.records.corpus import CORPUS_SCHEMA
from secondread.records.errors import InputError, RunError
from secondread.records.extras import needs_extra
from secondread.records.files import StrPath
from secondread.records.progress import listener

HUB_PREFIX = "hf:"
_FILE_NAME = re.compile(r"(?P<venue>[a-z]+)(?P<year>\d{4})\.(?P<split>[a-z]+)\.(?P<generator>.+)\.csv", re.IGNORECASE)
_KEYS = ("label", "review-id", "PaperId")
_CLARITY = column_key("clarity, quality, novelty and reproducibility")
# The first year whose reviews were written after ChatGPT's release, and so are not known to be human.
_AFTER_CHATGPT = {"iclr": 2024, "neurips": 2023}


@contextmanager
def open_reviews_to_bench(source: StrPath, split: str) -> Iterator[pl.LazyFrame]:
    """A corpus, a folder in the published layout, or `hf:OWNER/NAME` for a dataset on the hub in that layout."""
    splits = ("calibration", split)
    path = _download(str(source), splits) if str(source).startswith(HUB_PREFIX) else Path(source)
    named = [(file, name) for file in sorted(path.rglob("*")) if (name := _FILE_NAME.fullmatch(file.name))]
    if not named:
        yield open_corpus(path).reviews
        return
    wanted = [(file, name) for file, name in named if name["split"].lower() in splits] or named
    with tempfile.TemporaryDirectory(prefix="secondread-") as scratch:
        _convert(wanted, Path(scratch))
        yield pl.scan_parquet(sorted(Path(scratch).iterdir()), glob=False)


def _download(source: str, splits: tuple[str, ...]) -> Path:
    with needs_extra("models", "A dataset on the hub"):
        from huggingface_hub import snapshot_download
    name, _, revision = source.removeprefix(HUB_PREFIX).partition("@")
    patterns = [f"{split}/*.csv" for split in splits]
    try:
        return Path(snapshot_download(name, repo_type="dataset", revision=revision or None, allow_patterns=patterns))
    except (OSError, ValueError) as error:
        raise InputError(
            f"Cannot get the dataset {name} ({type(error).__name__}). Check its name and your connection, accept its "
            "licence on the hub and set HF_TOKEN, or download it yourself and give the folder."
        ) from error


def _convert(files: list[tuple[Path, re.Match[str]]], folder: Path) -> None:
    seen: set[str] = set()
    recent = 0
    for number, (file, name) in enumerate(files):
        reviews = _read(file, name).unique(["review_id", "text"], maintain_order=True)
        # Each human review repeats in every generator's file.
        reviews = reviews.filter(pl.Series([review not in seen for review in reviews["review_id"]], dtype=pl.Boolean))
        seen.update(reviews.filter(pl.col("authorship") != "ai")["review_id"])
        recent += reviews.filter(authorship="unknown").height
        try:
            reviews.write_parquet(folder / f"{number:05}.parquet")
        except (OSError, pl.exceptions.PolarsError) as error:
            raise RunError(f"Cannot write to {folder}: {error}. Free some space, or set TMPDIR.") from error
    if recent:
        listener().note(f"{recent:,} reviews labelled human date from after ChatGPT's release, and are left out.")


def _read(path: Path, name: re.Match[str]) -> pl.DataFrame:
    file = InputFile.at(path)
    table = next(open_tables(file, {column_key(key) for key in _KEYS}))
    label, pair, paper = (named_column(file.name, table.columns, key) for key in _KEYS)
    # Only the form's prose is read. Its other fields, such as code_of_conduct, give the label away.
    prose = [column for column in table.columns if role_of(column) is Role.PROSE or column_key(column) == _CLARITY]
    if not prose:
        raise InputError(f"{path} has no column of review text, such as 'summary'. It has {listed(table.columns)}.")
    venue, year, split = name["venue"], int(name["year"]), name["split"].lower()
    human = "human" if year < _AFTER_CHATGPT.get(venue.lower(), 2023) else "unknown"
    spellings = {human: r"0(\.0+)?(e\+0+)?", "ai": r"1(\.0+)?(e\+0+)?"}
    frames = [pl.DataFrame(schema=CORPUS_SCHEMA)]
    for rows in table.chunks():
        kinds = parse_choice(file.name, rows, label, spellings, "0 for human or 1 for AI")
        if (unlabelled := rows.filter(kinds.is_null() | rows[pair].is_null())).height:
            raise InputError(f"{path}, row {unlabelled[ROW][0]}: the {label} or {pair} is missing. Download it again.")
        generator = pl.when(pl.lit(kinds) == "ai").then(pl.lit(name["generator"]))
        paper_id = pl.lit(f"{venue}{year}/" + clean_id(rows[paper]).fill_null(rows[pair]))
        converted = rows.select(
            review_id=pl.concat_str(pl.lit(split), paper_id, pair, generator.fill_null("human"), separator="/"),
            paper_id=paper_id,
            venue=pl.lit(venue),
            year=pl.lit(year, pl.Int16),
            split=pl.lit(split),
            authorship=kinds,
            is_anchor=False,
            humanized=False,
            generator=generator,
            # All share one prompt, so none of them may serve as another's anchor.
            prompt=pl.when(pl.lit(kinds) == "ai").then(pl.lit("published")),
            text=pl.concat_str(prose, separator="\n\n", ignore_nulls=True),
        )
        frames.append(converted)
    return pl.concat(frames, how="diagonal")
