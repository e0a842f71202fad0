"""The text model's features: which words and short runs of words a stretch of text holds."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from secondread.text.tokens import Indices, Tokens
from secondread.text.vocabulary import Vocabulary

FEATURE_BITS = 20
FEATURES = 1 << FEATURE_BITS
WORD_FEATURES = 1 << 16  # features below this are single words, the rest hashed runs of words
MAX_SPANS = 1 << (32 - FEATURE_BITS)

# A word that is left out leaves only its shape.
_NUMBER, _SHORT = 1, 2  # and 3 for a long word
_SHAPES = 3
_VERY_COMMON = 30  # the first words of a lexicon
_MIX = np.uint32(0x9E3779B1)


@dataclass(frozen=True)
class Lexicon:
    """The model's words, commonest first: `style_words` that tell of a writer, then those that also tell of a topic."""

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
    """Two features for each token: its own, and the pair that it ends. Only style words enter pairs and triples.

    Some tokens stand in every text, and say nothing alone. A shape or a very common word therefore stands for the
    triple that it ends, and a sentence's last token for the pair that opens the sentence.
    """
    numbers = lexicon.vocabulary.numbers(tokens.keys).astype(np.uint32)
    shapes = np.uint32(_SHORT) + (tokens.ends - tokens.starts > 3)
    shapes[tokens.is_number] = _NUMBER
    words = _where(numbers == 0, shapes, numbers + np.uint32(_SHAPES))
    style = _where(numbers > lexicon.style_words, shapes, words)

    pairs = _hashed(_before(style, tokens) << np.uint32(16) | style)
    own = _where(words > _SHAPES + _VERY_COMMON, words, _hashed(_before(pairs, tokens) * _MIX + style))
    firsts, lasts = tokens.sentence_edges[:-1], tokens.sentence_edges[1:] - 1
    long_enough = lasts - firsts > 1
    own[lasts[long_enough]] = _hashed(pairs.take(firsts[long_enough] + 1))
    return np.stack([own, pairs])


def _where(chosen: NDArray[np.bool_], one: NDArray[np.uint32], other: NDArray[np.uint32]) -> NDArray[np.uint32]:
    """`np.where` without a branch, which is several times as fast on a choice that follows no pattern."""
    return other ^ (one ^ other) * chosen


def _before(values: NDArray[np.uint32], tokens: Tokens) -> NDArray[np.uint32]:
    """The value of the token before each one, or 0 at the start of a text."""
    shifted = np.roll(values, 1)
    shifted[tokens.bounds[tokens.bounds < values.size]] = 0
    return shifted


def _hashed(values: NDArray[np.uint32]) -> NDArray[np.uint32]:
    mixed = values * _MIX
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
