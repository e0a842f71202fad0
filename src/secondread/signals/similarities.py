"""The default method's similarities between a review, an anchor and their manuscript.

For words and for pairs of words, each way of weighing terms gives two shares: that of the review's weight which the
anchor has too, and the reverse.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl
from numpy.typing import NDArray

from secondread.signals.anchor import AnchoredPaper, Floats, anchored_papers, in_blocks
from secondread.signals.embedder import WordVectorEmbedder
from secondread.text.chunks import map_threaded
from secondread.text.quotations import manuscript_tokens
from secondread.text.tokens import Indices, Keys, Tokens, among, tokenize

# A term weighs 1, its count, its rarity, or its rarity unless the manuscript has it.
_WEIGHINGS = _PRESENCE, _COUNT, _RARITY, _OWN_RARITY = range(4)
_TERM_LENGTHS = (1, 2)
# The embeddings' cosine, and the shares by the first three weighings.
WITHOUT_MANUSCRIPT = 13
# And the shares by the last, how much of each text is not the manuscript's, and each one's cosine to the manuscript.
SIMILARITIES = 23

# Below eight bits for a block's paper, so that one sort brings together each paper's uses of a term.
_HASH_BITS, _RARITY_BITS, _TEXT_BITS = 33, 7, 16
_RARITY_STEP = 1 / 16


def review_similarities(
    reviews: pl.DataFrame,
    anchors: Mapping[str, Sequence[str]],
    manuscripts: Mapping[str, str],
    embedder: WordVectorEmbedder,
) -> Iterator[tuple[int, Floats]]:
    """Each row number, with that review's anchors by similarities."""
    for paper, found in similarities(anchored_papers(reviews, anchors, manuscripts), embedder):
        yield from zip(paper.rows, found, strict=True)


def similarities(
    papers: Iterable[AnchoredPaper], embedder: WordVectorEmbedder
) -> Iterator[tuple[AnchoredPaper, Floats]]:
    """Each paper, with its reviews by anchors by similarities. Without a manuscript, the first `WITHOUT_MANUSCRIPT`."""
    for block in map_threaded(partial(_of_block, embedder=embedder), in_blocks(papers)):
        yield from block


def _of_block(papers: list[AnchoredPaper], embedder: WordVectorEmbedder) -> list[tuple[AnchoredPaper, Floats]]:
    tokens = tokenize(pl.Series([text for paper in papers for text in paper.texts]))
    manuscripts = manuscript_tokens(*(paper.manuscript or "" for paper in papers))
    sizes = [len(paper.texts) for paper in papers]
    paper_of_text = np.repeat(np.arange(len(papers)), sizes)
    rarity = embedder.rarity.take(embedder.vocabulary.numbers(tokens.keys))
    terms = [_Terms.of(tokens, rarity, paper_of_text, manuscripts, length) for length in _TERM_LENGTHS]
    vectors, manuscript_vectors = (embedder.embed_tokens(texts).astype(np.float64) for texts in (tokens, manuscripts))

    found, end = [], 0
    for number, paper in enumerate(papers):
        reviews = slice(end, end + len(paper.reviews))
        anchors = slice(reviews.stop, end := end + sizes[number])
        measures, with_manuscript = [vectors[reviews] @ vectors[anchors].T], []
        for each in terms:
            for shares in each.shares(number, reviews, anchors):
                measures += list(shares[:_OWN_RARITY])
                with_manuscript.append(shares[_OWN_RARITY])
            with_manuscript += [each.own_share[reviews, None], each.own_share[anchors]]
        if paper.manuscript:
            manuscript = manuscript_vectors[number]
            measures += [*with_manuscript, (vectors[reviews] @ manuscript)[:, None], vectors[anchors] @ manuscript]
        found.append((paper, np.stack(np.broadcast_arrays(*measures), axis=-1)))
    return found


@dataclass(frozen=True)
class _Terms:
    """The terms that two texts of a paper have in common. Paper i's uses of them are `bounds[i]:bounds[i + 1]`."""

    texts: Indices  # of each use
    terms: Indices  # of each use, in rising order
    roots: Floats  # of the weights: weighings by uses
    bounds: Indices
    totals: Floats  # of all its terms' weights: weighings by texts
    own_share: Floats  # of each text's rarity, the part that the manuscript lacks

    @classmethod
    def of(
        cls, tokens: Tokens, rarity: NDArray[np.float32], paper_of_text: Indices, manuscripts: Tokens, length: int
    ) -> "_Terms":
        hashes, first, last = tokens.shingles(length)
        texts = tokens.text_numbers.take(first)
        steps = np.minimum((rarity.take(first) + rarity.take(last)) / _RARITY_STEP, (1 << _RARITY_BITS) - 1)
        keys = _paper_terms(paper_of_text.take(texts), hashes) << _RARITY_BITS | steps.astype(np.uint64)
        uses, counts = np.unique(keys << _TEXT_BITS | texts.view(np.uint64), return_counts=True)
        texts, keys = (uses & (1 << _TEXT_BITS) - 1).view(np.intp), uses >> _TEXT_BITS

        hashes, first, _ = manuscripts.shingles(length)
        is_own = ~among(keys >> _RARITY_BITS, np.sort(_paper_terms(manuscripts.text_numbers.take(first), hashes)))
        rare = np.square((keys & (1 << _RARITY_BITS) - 1) * _RARITY_STEP)
        weights = np.ones(uses.size), counts, rare, rare * is_own
        totals = np.maximum([np.bincount(texts, weight, tokens.count) for weight in weights], 1e-9)

        same = np.concatenate([[False], keys[1:] == keys[:-1], [False]])
        common = np.flatnonzero(same[:-1] | same[1:])
        texts = texts.take(common)
        return cls(
            texts,
            np.cumsum(~same.take(common)),
            np.sqrt([weight.take(common) for weight in weights]),
            np.searchsorted(paper_of_text.take(texts), np.arange(manuscripts.count + 1)),
            totals,
            totals[_OWN_RARITY] / totals[_RARITY],
        )

    def shares(self, paper: int, reviews: slice, anchors: slice) -> tuple[Floats, Floats]:
        """Of the reviews' weights and of the anchors'. Each is weighings by reviews by anchors."""
        uses = slice(self.bounds[paper], self.bounds[paper + 1])
        columns = self.terms[uses] - self.terms[uses][:1]
        matrix = np.zeros((len(_WEIGHINGS), anchors.stop - reviews.start, columns.max(initial=0) + 1))
        matrix[:, self.texts[uses] - reviews.start, columns] = self.roots[:, uses]
        count = reviews.stop - reviews.start
        common = matrix[:, :count] @ matrix[:, count:].mT
        return common / self.totals[:, reviews, None], common / self.totals[:, None, anchors]


def _paper_terms(papers: Indices, hashes: Keys) -> Keys:
    return (papers << _HASH_BITS).view(np.uint64) | hashes >> np.uint64(64 - _HASH_BITS)
