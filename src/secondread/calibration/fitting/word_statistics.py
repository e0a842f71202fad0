"""Which words tell of a writer, and which only of a topic."""

import polars as pl

from secondread.calibration.fitting.corpus import at_most
from secondread.signals.ngrams import Lexicon
from secondread.text.chunks import chunks
from secondread.text.tokens import tokenize
from secondread.text.vocabulary import Vocabulary

# The fewest papers that use a word, and its highest topicality: for a word of style, and for any word of the model.
_STYLE, _KNOWN = (20, 0.2), (8, 0.5)
_ALWAYS_KEPT = 100
_REVIEWS_A_PAPER = 3


def occurrences(prepared: pl.Series) -> pl.DataFrame:
    """One row for each distinct token (`key`) of each text (`row`), with `is_word` and `is_number`."""
    pieces, offset = [], 0
    for tokens in map(tokenize, chunks(prepared)):
        kinds = {"is_word": tokens.is_word, "is_number": tokens.is_number}
        found = pl.DataFrame({"row": tokens.text_numbers + offset, "key": tokens.keys, **kinds})
        pieces.append(found.unique(["row", "key"]))
        offset += tokens.count
    return pl.concat(pieces)


def fit_lexicon(reviews: pl.DataFrame) -> Lexicon:
    """Common words, less those whose use in one review of a paper predicts their use in its others.

    Only reviews of one kind are compared, or an LLM's habits would pass for the topic of the papers that it reviewed.
    """
    alike = "paper_id", "authorship"
    sample = at_most(reviews, _REVIEWS_A_PAPER, *alike)
    papers = sample.select(*alike, siblings=pl.len().over(alike) - 1, of_kind=pl.len().over("authorship"))
    uses = occurrences(sample["prepared"]).filter(~pl.col("is_number"))
    uses = uses.join(papers.with_row_index("row").cast({"row": pl.Int64}), on="row")
    by_paper = uses.group_by("key", *alike).agg(pl.col("siblings", "of_kind").first(), uses=pl.len())

    count, chances = pl.col("uses"), pl.col("uses") * pl.col("siblings")
    by_paper = by_paper.with_columns(anywhere=count.sum().over("key", "authorship") / pl.col("of_kind"))
    in_a_sibling, by_chance = (count * (count - 1)).sum(), (chances * pl.col("anywhere")).sum()
    words = by_paper.group_by("key").agg(
        papers=pl.col("paper_id").n_unique(),
        topicality=((in_a_sibling - by_chance) / (chances.sum() - by_chance)).round(6),
    )
    words = words.sort("papers", "key", descending=True)

    def within(papers: int, topicality: float) -> pl.Expr:
        enough = pl.col("papers") >= min(papers, sample["paper_id"].n_unique() // 10)
        return (enough & (pl.col("topicality").fill_nan(0) < topicality)) | (pl.int_range(pl.len()) < _ALWAYS_KEPT)

    kept = words.with_columns(style=within(*_STYLE)).filter(within(*_KNOWN))
    kept = kept.sort("style", descending=True, maintain_order=True).head(60_000)
    return Lexicon(Vocabulary(kept["key"].to_numpy()), int(kept["style"].sum()))
