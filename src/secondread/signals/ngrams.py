"""The text model's features: which words, pairs of words and sentence openings a stretch of text holds."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from secondread.text.tokens import Indices, Tokens
from secondread.text.vocabulary import Vocabulary

FEATURE_BITS = 20
FEATURES = 1 << FEATURE_BITS
WORD_FEATURES = 1 << 16  # features below this are single words, the rest hashed pairs
MAX_SPANS = 1 << (32 - FEATURE_BITS)

# A word that is left out leaves only its shape.
_NUMBER, _SHORT, _LONG = 1, 2, 3
_SHAPES = 3
_OPENING = np.uint32(0x5BD1E995)  # sets a sentence's opening apart from the same pair elsewhere


@dataclass(frozen=True)
class Lexicon:
    """The words that the model knows. The first `style_words` tell of a writer, and the others partly of a topic."""

    vocabulary: Vocabulary
    style_words: int

    @property
    def topic_features(self) -> slice:
        return slice(_SHAPES + self.style_words + 1, WORD_FEATURES)


@dataclass(frozen=True)
class FeatureSets:
    """The distinct features of span i are `features[bounds[i]:bounds[i + 1]]`."""

    features: NDArray[np.uint32]
    bounds: Indices


def token_features(tokens: Tokens, lexicon: Lexicon) -> NDArray[np.uint32]:
    """For each token, its own feature and that of the pair which it ends. Only style words enter pairs.

    A sentence's last token, mostly a full stop, stands for the two that open it.
    """
    numbers = lexicon.vocabulary.numbers(tokens.keys).astype(np.uint32)
    shapes = np.where(tokens.ends - tokens.starts <= 3, np.uint32(_SHORT), np.uint32(_LONG))
    shapes[tokens.first_bytes - np.uint8(ord("0")) < 10] = _NUMBER
    words = np.where(numbers == 0, shapes, numbers + np.uint32(_SHAPES))
    style = np.where(numbers > lexicon.style_words, shapes, words)

    pairs = np.roll(style, 1)
    pairs[tokens.bounds[tokens.bounds < style.size]] = 0
    pairs <<= np.uint32(16)
    pairs |= style
    firsts, lasts = tokens.sentence_edges[:-1], tokens.sentence_edges[1:] - 1
    long_enough = lasts - firsts > 1
    words[lasts[long_enough]] = _hashed(pairs.take(firsts[long_enough] + 1) ^ _OPENING)
    return np.stack([words, _hashed(pairs)])


def _hashed(pairs: NDArray[np.uint32]) -> NDArray[np.uint32]:
    mixed = pairs * np.uint32(0x9E3779B1)
    mixed ^= mixed >> np.uint32(15)
    mixed *= np.uint32(0x85EBCA77)
    mixed %= np.uint32(FEATURES - WORD_FEATURES)
    mixed += np.uint32(WORD_FEATURES)
    return mixed


def span_tokens(starts: Indices, ends: Indices) -> Indices:
    """The numbers of the tokens of each span, one span after another."""
    lengths = ends - starts
    numbers: Indices = np.repeat(starts - (np.cumsum(lengths) - lengths), lengths) + np.arange(lengths.sum())
    return numbers


def feature_sets(features: NDArray[np.uint32], lengths: Indices) -> FeatureSets:
    """Of consecutive spans of tokens. A feature counts once in a span, so a repeated term cannot decide."""
    if lengths.size >= MAX_SPANS:
        raise ValueError(f"at most {MAX_SPANS - 1} spans at a time")
    openings = np.arange(lengths.size + 1, dtype=np.uint32) << np.uint32(FEATURE_BITS)
    tagged = (features | np.repeat(openings[:-1], lengths)).ravel()
    tagged.sort()
    first = np.ones(tagged.size, bool)
    np.not_equal(tagged[1:], tagged[:-1], out=first[1:])
    distinct = np.compress(first, tagged)
    return FeatureSets(distinct & np.uint32(FEATURES - 1), np.searchsorted(distinct, openings))
