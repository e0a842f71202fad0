"""Work through many texts in pieces that fit the processor's cache, on every core."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import pairwise
from typing import TypeVar

import numpy as np
import polars as pl

Piece = TypeVar("Piece")
Result = TypeVar("Result")

CHUNK_BYTES = 2**20
MAX_CHUNK_TEXTS = 4000


def chunks(texts: pl.Series, size: int = CHUNK_BYTES) -> Iterator[pl.Series]:
    """Consecutive slices of about `size` bytes; one empty slice for no texts."""
    weights = np.maximum(texts.str.len_bytes().to_numpy(), size // MAX_CHUNK_TEXTS + 1)
    edges = np.flatnonzero(np.diff(np.cumsum(weights, dtype=np.int64) // size)) + 1
    return (texts[start:end] for start, end in pairwise([0, *edges.tolist(), len(texts)]))


def map_chunks(work: Callable[[pl.Series], Result], texts: pl.Series, size: int = CHUNK_BYTES) -> list[Result]:
    pieces = list(chunks(texts, size))
    return [work(pieces[0])] if len(pieces) == 1 else list(map_threaded(work, pieces))


def map_threaded(work: Callable[[Piece], Result], pieces: Iterable[Piece]) -> Iterator[Result]:
    """In order, reading few pieces ahead. Threads suffice, as NumPy and Polars release the interpreter's lock."""
    workers = min(8, pl.thread_pool_size())
    with ThreadPoolExecutor(workers) as pool:
        waiting: deque[Future[Result]] = deque()
        for piece in pieces:
            waiting.append(pool.submit(work, piece))
            if len(waiting) > 2 * workers:
                yield waiting.popleft().result()
        yield from (future.result() for future in waiting)
