"""How close a review is to its anchors: an LLM's own reviews of the same manuscript."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from math import comb

import numpy as np
import polars as pl
from numpy.typing import NDArray

from secondread.llm.embedders import Embedder
from secondread.text.chunks import CHUNK_BYTES

Floats = NDArray[np.float64]

# Calibrations hold a set of scores for each number of anchors up to this one.
CALIBRATED_ANCHORS = 4
_REVIEWS_AT_ONCE = 32
_PAPERS_A_BLOCK = 256  # `similarities` numbers them in eight bits
_PAPERS_TO_EMBED = 1000


@dataclass(frozen=True)
class AnchoredPaper:
    """A paper's prepared reviews and anchors, and the manuscript where it is at hand."""

    rows: Sequence[int]  # where the reviews stand in their table
    reviews: Sequence[str]
    anchors: Sequence[str]
    manuscript: str | None = None

    @property
    def texts(self) -> tuple[str, ...]:
        return *self.reviews, *self.anchors


def anchored_papers(
    reviews: pl.DataFrame, anchors: Mapping[str, Sequence[str]], manuscripts: Mapping[str, str]
) -> Iterator[AnchoredPaper]:
    """The assessable reviews of each paper that has anchors. Large groups are split."""
    rows = reviews.with_row_index().filter(pl.col("obstacle").is_null(), pl.col("paper_id").is_in(list(anchors)))
    part = pl.int_range(pl.len()).over("paper_id") // _REVIEWS_AT_ONCE
    groups = rows.with_columns(part=part).group_by("paper_id", "part", maintain_order=True).agg("index", "prepared")
    for paper_id, _, numbers, texts in groups.iter_rows():
        yield AnchoredPaper(numbers, texts, anchors[paper_id], manuscripts.get(paper_id))


def in_blocks(papers: Iterable[AnchoredPaper]) -> Iterator[list[AnchoredPaper]]:
    """Enough papers to spread the cost of each NumPy call, and few enough to stay in the processor's cache."""
    block: list[AnchoredPaper] = []
    size = 0
    for paper in papers:
        block.append(paper)
        size += sum(map(len, (*paper.texts, paper.manuscript or "")))
        if size >= CHUNK_BYTES or len(block) == _PAPERS_A_BLOCK:
            yield block
            block, size = [], 0
    if block:
        yield block


def review_cosines(
    reviews: pl.DataFrame, anchors: Mapping[str, Sequence[str]], embedder: Embedder
) -> Iterator[tuple[int, Floats]]:
    """The study's score. Each row number, with that review's cosine to each anchor of its paper."""
    remaining = anchored_papers(reviews, anchors, {})
    while block := list(islice(remaining, _PAPERS_TO_EMBED)):
        parts = [texts for paper in block for texts in (paper.reviews, paper.anchors)]
        vectors = embedder.embed([text for texts in parts for text in texts]).astype(np.float64)
        by_part = np.split(vectors, np.cumsum([len(texts) for texts in parts]))
        for paper, own, theirs in zip(block, by_part[:-1:2], by_part[1::2], strict=True):
            yield from zip(paper.rows, (own @ theirs.T).round(4), strict=True)


def vote(similarities: Floats) -> float:
    """Any anchor may flag, so the best one counts.

    With more anchors than were calibrated, this is the mean of the best in every calibrated-size subset of them.
    """
    size = min(similarities.size, CALIBRATED_ANCHORS)
    chances = [comb(rank, size - 1) / comb(similarities.size, size) for rank in range(similarities.size)]
    return float(np.sort(similarities) @ chances)
