"""Split prepared texts into words and marks, and hash each, without a Python step for any one word."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

Keys = NDArray[np.uint64]
Indices = NDArray[np.intp]

_MARKS = b".,;:?!()\"'/"
_ENDS_SENTENCE = np.isin(np.arange(256), list(b".?!"))
_LOW_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], dtype=np.uint64)
MIX = np.uint64(0x9E3779B97F4A7C15)
_MIX_TAIL = np.uint64(0xC2B2AE3D27D4EB4F)


@dataclass(frozen=True)
class Tokens:
    """The tokens of many texts in one row: those of text i are `bounds[i]:bounds[i + 1]`."""

    keys: Keys  # a hash of the lower-case token
    bounds: Indices
    lowered: NDArray[np.uint8]  # the texts' bytes, which `starts` and `ends` point into
    starts: Indices
    ends: Indices
    offsets: Indices  # where each text begins in `lowered`

    @property
    def count(self) -> int:
        return self.bounds.size - 1

    @cached_property
    def first_bytes(self) -> NDArray[np.uint8]:
        return self.lowered.take(self.starts)

    @cached_property
    def is_word(self) -> NDArray[np.bool_]:
        """Words and numbers, as opposed to marks."""
        return _in_word(self.first_bytes)

    @cached_property
    def is_number(self) -> NDArray[np.bool_]:
        return self.first_bytes - np.uint8(ord("0")) < 10

    @cached_property
    def text_numbers(self) -> Indices:
        return np.repeat(np.arange(self.count), np.diff(self.bounds))

    @cached_property
    def sentence_edges(self) -> Indices:
        """Each sentence's first token, and at last the number of tokens. No sentence spans two texts."""
        is_edge = np.concatenate([[True], _ENDS_SENTENCE.take(self.first_bytes)])
        is_edge[self.bounds] = True
        return np.flatnonzero(is_edge)

    def sum_by_text(self, values: NDArray[np.integer | np.bool_]) -> NDArray[np.int64]:
        return sum_runs(values, self.bounds)

    def shingles(self, length: int) -> tuple[Keys, Indices, Indices]:
        """A hash of each run of `length` words within one text, with the run's first and last token."""
        words = np.flatnonzero(self.is_word)
        count = max(0, words.size - length + 1)
        keys, hashes = self.keys.take(words), np.zeros(count, np.uint64)
        for offset in range(length):
            hashes ^= hashes >> np.uint64(29)
            hashes += keys[offset : offset + count]
            hashes *= MIX
        first, last = words[:count], words[length - 1 :]
        whole = self.text_numbers.take(first) == self.text_numbers.take(last)
        return hashes[whole], first[whole], last[whole]

    def spelling(self, token: int) -> str:
        return self.lowered[self.starts[token] : self.ends[token]].tobytes().decode()


def sum_runs(values: NDArray[np.integer | np.bool_], bounds: Indices) -> NDArray[np.int64]:
    """The sum of each `values[bounds[i]:bounds[i + 1]]`. Integers add exactly, whatever else is in the batch."""
    sums = np.zeros(bounds.size - 1, np.int64)
    filled = bounds[:-1] < bounds[1:]
    sums[filled] = np.add.reduceat(values, bounds[:-1][filled], dtype=np.int64)
    return sums


def among(keys: Keys, ordered: Keys) -> NDArray[np.bool_]:
    """`np.isin` for a set that is sorted already."""
    if not ordered.size:
        return np.zeros(keys.size, bool)
    found: NDArray[np.bool_] = ordered.take(np.searchsorted(ordered, keys), mode="clip") == keys
    return found


def _in_word(lowered: NDArray[np.uint8]) -> NDArray[np.bool_]:
    return (lowered - np.uint8(ord("a")) < 26) | (lowered - np.uint8(ord("0")) < 10) | (lowered >= 128)


def tokenize(prepared: pl.Series) -> Tokens:
    """Line breaks, spacing and letter case leave no trace, and a dash counts only where it joins two words."""
    pieces = prepared.cast(pl.Binary).to_list()
    # The padding lets eight bytes be read at any token.
    raw = np.frombuffer(b" ".join([b"", *pieces, b" " * 8]), dtype=np.uint8)
    lowered = raw | (raw - np.uint8(ord("A")) < 26).view(np.uint8) * np.uint8(32)
    word = _in_word(lowered)
    middle, before, after = lowered[1:-1], word[:-2], word[2:]
    mark = (middle == ord("-")) & before & after
    for code in _MARKS:
        mark |= middle == code
    starts = np.flatnonzero(mark | (word[1:-1] & ~before)) + 1
    ends = np.flatnonzero(mark | (word[1:-1] & ~after)) + 2

    eights = np.ndarray(lowered.size - 7, dtype="<u8", buffer=lowered, strides=(1,))
    lengths = ends - starts
    keys = eights[starts] & _LOW_BYTES.take(lengths, mode="clip")
    long = np.flatnonzero(lengths > 8)
    keys[long] += (eights[ends[long] - 8] + lengths[long].view(np.uint64)) * _MIX_TAIL
    keys ^= keys >> np.uint64(31)
    keys *= MIX

    text_starts = np.cumsum([1, *(len(piece) + 1 for piece in pieces)])
    return Tokens(keys, np.searchsorted(starts, text_starts), lowered, starts, ends, text_starts)
