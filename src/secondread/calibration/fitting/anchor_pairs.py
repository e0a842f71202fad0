"""Give a corpus's reviews anchors from among its own `ai` reviews."""

import numpy as np
import polars as pl

from secondread.calibration.fitting.corpus import shuffled
from secondread.llm.embedders import Embedder
from secondread.signals.anchor import AnchoredPaper, Floats
from secondread.signals.embedder import WordVectorEmbedder
from secondread.signals.similarities import SIMILARITIES, similarities

CAN_ANCHOR = (pl.col("authorship") == "ai") & ~pl.col("humanized")
# The `flair` source's reference prompts nearly equal its first level's, and "+humanized" marks a later step.
_PROMPT = pl.col("prompt").str.replace("^reference@", "level1@").str.strip_suffix("+humanized")
_SIDES = ("review", "anchor")


def choose_anchors(reviews: pl.DataFrame, pool: pl.DataFrame, count: int) -> pl.DataFrame:
    """Up to `count` anchors for each review, as row numbers `review` and `anchor`, from as many generators as can be.

    An `ai` review gets none by its own generator or prompt, as nobody knows those of a cheat.
    """
    described = "paper_id", "generator", _PROMPT
    candidates = pool.with_row_index("anchor").filter(CAN_ANCHOR).select("anchor", *described)
    pairs = reviews.select("authorship", *described).with_row_index("review")
    pairs = pairs.join(candidates, on="paper_id", suffix="_anchor", maintain_order="left_right")
    unrelated = (pl.col("generator") != pl.col("generator_anchor")) & (
        pl.col("prompt") != pl.col("prompt_anchor")
    ).fill_null(True)
    pairs = shuffled(pairs.filter((pl.col("authorship") != "ai") | unrelated))
    turn = pl.int_range(pl.len()).over("review", "generator_anchor")
    ordered = pairs.with_columns(turn=turn).sort("review", "turn", maintain_order=True)
    return ordered.filter(pl.int_range(pl.len()).over("review") < count).select("review", "anchor", "paper_id")


def pair_cosines(pairs: pl.DataFrame, reviews: pl.Series, pool: pl.Series, embedder: Embedder) -> Floats:
    """The cosine of each pair, with each prepared text embedded once."""
    sides = pl.concat([reviews.gather(pairs["review"]), pool.gather(pairs["anchor"])])
    distinct = sides.unique(maintain_order=True)
    rows = sides.replace_strict(distinct, pl.int_range(len(distinct), eager=True)).to_numpy().reshape(2, -1)
    vectors = embedder.embed(distinct.to_list())
    blocks = np.array_split(rows, rows.shape[1] // 10_000 + 1, axis=1)
    return np.concatenate([np.einsum("ij,ij->i", vectors[one], vectors[other], dtype=float) for one, other in blocks])


def pair_similarities(
    pairs: pl.DataFrame, prepared: pl.Series, manuscripts: dict[str, str], embedder: WordVectorEmbedder
) -> Floats:
    """Pairs by similarities. Those that need the manuscript are NaN without it."""
    found = np.full((pairs.height, SIMILARITIES), np.nan)
    by_paper = pairs.with_row_index().partition_by("paper_id")

    def texts(paper: pl.DataFrame) -> AnchoredPaper:
        reviews, anchors = (paper[side].unique().sort() for side in _SIDES)
        manuscript = manuscripts.get(paper["paper_id"][0])
        return AnchoredPaper(reviews.to_list(), prepared[reviews].to_list(), prepared[anchors].to_list(), manuscript)

    for paper, (_, matrix) in zip(by_paper, similarities(map(texts, by_paper), embedder), strict=True):
        rows, columns = (paper[side].rank("dense").to_numpy() - 1 for side in _SIDES)
        found[paper["index"].to_numpy(), : matrix.shape[2]] = matrix[rows, columns]
    return found
