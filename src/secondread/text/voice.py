"""Notice the authors' own voice at the top of a review, where reviewers paste the abstract."""

import numpy as np
import polars as pl

from secondread.text.tokens import Indices, Tokens, tokenize

_WE, _OUR = tokenize(pl.Series(["we our"])).keys
_ABSTRACT_TOKENS = 250


def opening_first_persons(tokens: Tokens) -> Indices:
    """How often each text says "we" or "our" within an abstract's length. An LLM's review hardly ever does.

    >>> opening_first_persons(tokenize(pl.Series(["We test our idea.", "", "It is sound."]))).tolist()
    [2, 0, 0]
    """
    places = np.flatnonzero((tokens.keys == _WE) | (tokens.keys == _OUR))
    texts = np.searchsorted(tokens.bounds, places, "right") - 1
    return np.bincount(texts[places - tokens.bounds.take(texts) < _ABSTRACT_TOKENS], minlength=tokens.count)
