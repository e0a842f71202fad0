"""Find the run of sentences in a review that reads most like an LLM's."""

import numpy as np
from numpy.typing import NDArray

from secondread.text.tokens import Indices, Tokens, sum_runs


def strongest_runs(evidence: NDArray[np.int64], bounds: Indices) -> tuple[Indices, Indices]:
    """For each non-empty group `bounds[i]:bounds[i + 1]`, the start and end of its run with the largest sum.

    This weighs every window of every length in linear time.
    """
    sizes, places = np.diff(bounds), np.arange(evidence.size)
    after = np.cumsum(evidence)
    # Each group sits far below the last, so that a running minimum starts afresh in it.
    after -= np.repeat(np.arange(sizes.size), sizes) * (int(np.abs(evidence).sum()) + 1)
    before = after - evidence
    lowest = np.minimum.accumulate(before)
    run_starts = np.maximum.accumulate(np.where(before == lowest, places, 0))
    gains = after - lowest
    best = gains == np.repeat(np.maximum.reduceat(gains, bounds[:-1]), sizes)
    run_ends = np.minimum.reduceat(np.where(best, places, evidence.size), bounds[:-1])
    return run_starts[run_ends], run_ends + 1


def strongest_passages(tokens: Tokens, evidence: NDArray[np.integer]) -> tuple[Indices, Indices]:
    """The first and past-the-last token of each text's strongest run of sentences, given each token's evidence."""
    starts, ends = tokens.bounds[:-1].copy(), tokens.bounds[1:].copy()
    filled = starts < ends
    if filled.any():
        edges = tokens.sentence_edges
        groups = np.searchsorted(edges, [*starts[filled], tokens.keys.size])
        first, last = strongest_runs(sum_runs(evidence, edges), groups)
        starts[filled], ends[filled] = edges[first], edges[last]
    return starts, ends
