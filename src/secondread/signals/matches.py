"""A review's points beside the nearest ones in its anchors, for a person to compare."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import polars as pl

from secondread.signals.anchor import AnchoredPaper, in_blocks
from secondread.signals.embedder import WordVectorEmbedder
from secondread.text.chunks import map_threaded
from secondread.text.sentences import sentences
from secondread.text.tokens import tokenize

MATCHES_SHOWN = 5
MIN_SIMILARITY = 0.5
_MIN_POINT_WORDS = 8


class Match(NamedTuple):
    point: str
    anchor_point: str
    anchor: int  # its number among the paper's
    similarity: float


def matching_points(papers: Iterable[AnchoredPaper], embedder: WordVectorEmbedder) -> Iterator[tuple[int, list[Match]]]:
    """Each row number, with that review's closest points."""
    for block in map_threaded(partial(_of_block, embedder=embedder), in_blocks(papers)):
        yield from block.items()


def _of_block(papers: list[AnchoredPaper], embedder: WordVectorEmbedder) -> dict[int, list[Match]]:
    by_text = sentences(pl.Series([text for paper in papers for text in paper.texts]), _MIN_POINT_WORDS)
    bounds = np.cumsum([0, *by_text.list.len()])
    flat = by_text.explode().drop_nulls()
    points, vectors = flat.to_list(), embedder.embed_tokens(tokenize(flat))
    found, end = {}, 0
    for paper in papers:
        start, middle, end = end, end + len(paper.reviews), end + len(paper.texts)
        theirs = vectors[bounds[middle] : bounds[end]]
        if not theirs.size:
            continue
        for row, (low, high) in zip(paper.rows, pairwise(bounds[start : middle + 1]), strict=True):
            closeness = vectors[low:high] @ theirs.T
            nearest, best = bounds[middle] + closeness.argmax(axis=1), closeness.max(axis=1)
            anchors = np.searchsorted(bounds, nearest, "right") - 1 - middle
            found[row] = [
                Match(points[low + own], points[nearest[own]], int(anchors[own]), round(float(best[own]), 3))
                for own in np.argsort(-best, kind="stable")[:MATCHES_SHOWN].tolist()
                if best[own] >= MIN_SIMILARITY
            ]
    return found
