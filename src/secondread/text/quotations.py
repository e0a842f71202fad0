"""Take out of a review what it quotes from the manuscript: those words are the authors'."""

from collections.abc import Mapping

import numpy as np
import polars as pl

from secondread.text.letters import fold_letters
from secondread.text.tokens import Tokens, among, tokenize

QUOTATION_WORDS = 12


def manuscript_tokens(*manuscripts: str) -> Tokens:
    """A manuscript has no review form around it, so only its letters need preparing."""
    return tokenize(fold_letters(pl.Series(manuscripts)))


def remove_quotations(prepared: pl.Series, paper_ids: pl.Series, manuscripts: Mapping[str, str]) -> pl.Series:
    """Drop each run of `QUOTATION_WORDS` or more words that stands in the review's own manuscript."""
    rows = pl.DataFrame({"paper_id": paper_ids}).with_row_index().group_by("paper_id").agg("index")
    shortened: dict[int, str] = {}
    for paper_id, indices in rows.iter_rows():
        if paper_id in manuscripts:
            texts = _without_quotations(prepared.gather(indices), manuscripts[paper_id])
            shortened |= {indices[number]: text for number, text in texts.items()}
    order = sorted(shortened)
    return prepared.clone().scatter(order, [shortened[index] for index in order]) if order else prepared


def _without_quotations(reviews: pl.Series, manuscript: str) -> dict[int, str]:
    known = np.sort(manuscript_tokens(manuscript).shingles(QUOTATION_WORDS)[0])
    tokens = tokenize(reviews)
    hashes, first, last = tokens.shingles(QUOTATION_WORDS)
    quoted = among(hashes, known)
    texts: dict[int, bytearray] = {}
    for opening, closing in zip(first[quoted], last[quoted], strict=True):
        number = int(tokens.text_numbers[opening])
        if number not in texts:
            texts[number] = bytearray(reviews[number].encode())
        start, end = tokens.starts[opening] - tokens.offsets[number], tokens.ends[closing] - tokens.offsets[number]
        texts[number][start:end] = b" " * int(end - start)
    return {number: text.decode() for number, text in texts.items()}
