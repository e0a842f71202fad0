"""Measure a model on one split of a corpus."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import polars as pl

from secondread.calibration.fitting.corpus import ASSESSED, FITTING_SPLITS, HUMAN, PreparedCorpus, prepare_corpus
from secondread.calibration.trained import Trained
from secondread.readers.corpus import open_corpus
from secondread.records.errors import InputError
from secondread.records.extras import needs_extra
from secondread.records.files import StrPath, replacing_together, require_writable
from secondread.records.progress import listener
from secondread.report.spreadsheet import write_csv
from secondread.study.evaluation.anchors import anchor_figures
from secondread.study.evaluation.catches import catch_figures
from secondread.study.evaluation.figures import Figure, as_markdown
from secondread.study.evaluation.honest import honest_figures
from secondread.study.evaluation.judging import Judge
from secondread.study.evaluation.left_out import left_out_figures
from secondread.study.evaluation.peers import peer_figures
from secondread.study.evaluation.shares import share_figures


def evaluate(
    corpus: StrPath,
    out: StrPath,
    *,
    split: Literal["calibration", "test"] = "calibration",
    trained: StrPath | None = None,
    left_out: bool = True,
) -> pl.DataFrame:
    """Write `figures.csv` and `figures.md` into `out`, and return the figures.

    `test` measures the shipped models, or those in `trained`. `calibration` is for choosing between designs: it
    measures a fit on `train` alone. With `left_out`, there is one more fit for each group, kept in `out/fits`.
    """
    require_writable(Path(out))
    fitting = FITTING_SPLITS if split == "test" else ("train",)
    prepared = prepare_corpus(open_corpus(corpus), (*fitting, split))
    measured = prepared.where(pl.col("split") == split)
    if measured.reviews.filter(HUMAN, ASSESSED).is_empty():
        raise InputError(f"{corpus} has no human reviews in its `{split}` split. Choose another with --split.")
    fits = _Fits(prepared.where(pl.col("split").is_in(fitting)), Trained.at(trained), Path(out) / "fits")
    judge = Judge(fits.base) if split == "test" else fits.without("nothing", pl.lit(False))

    def figures() -> Iterator[Figure]:
        judged = judge.on_text(measured.reviews)
        yield from honest_figures(judge, judged, measured.abstracts)
        yield from catch_figures(judge, judged)
        if left_out:
            yield from left_out_figures(measured.reviews, fits.without)
        yield from anchor_figures(judge, measured, judged)
        if (peers := Path(corpus) / "peer_scores.parquet").is_file():
            yield from peer_figures(pl.read_parquet(peers), split, judged)
        # No fit ever sees these, so those of every split serve.
        unknown = judge.on_text(prepared.reviews.filter(pl.col("authorship") == "unknown"))
        yield from share_figures(judge.trained.calibration.shares, judged, unknown)

    table = pl.DataFrame(list(figures()))
    with replacing_together(Path(out)) as drafts:
        write_csv(table, drafts / "figures.csv")
        (drafts / "figures.md").write_text(as_markdown(table), encoding="utf-8")
    return table


@dataclass(frozen=True)
class _Fits:
    corpus: PreparedCorpus
    base: Trained  # lends its word vectors, which are fitted on no label
    folder: Path

    def without(self, name: str, left_out: pl.Expr) -> Judge:
        with needs_extra("study", "Fitting without a group"):
            from secondread.calibration.fitting.train import require_all_kinds, train_into

        rest = self.corpus.where(~left_out)
        folder = self.folder / _fingerprint(rest)
        if not (folder / "done").exists():
            require_all_kinds(rest)
            listener().note(f"Fitting without {name}, on {rest.reviews.height:,} reviews.")
            with replacing_together(folder) as drafts:
                train_into(drafts, rest, self.base.embedder, with_anchors=name == "nothing")
            (folder / "done").touch()
        return Judge(Trained(folder))


def _fingerprint(corpus: PreparedCorpus) -> str:
    """A kept fit serves again only for the same reviews and the same code."""
    digest = hashlib.sha256(corpus.reviews.select("prepared", "authorship", "fold").hash_rows().to_numpy().tobytes())
    package = Path(__file__).parents[2]
    files = (path for folder in ("text", "signals", "calibration") for path in (package / folder).rglob("*.*"))
    for source in sorted(path for path in files if path.suffix in (".py", ".txt")):
        digest.update(source.read_bytes())
    return digest.hexdigest()[:16]
