"""Evidence that a person can check in a minute. Findings stand beside the calibrated scores and never move them."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache, partial

import polars as pl

from secondread.records.papers import Paper
from secondread.records.results import FINDING, sparse_lists
from secondread.signals.findings.finding import Finding
from secondread.signals.findings.labels import LABEL_CANDIDATE, Labels
from secondread.signals.findings.phrases import squash
from secondread.signals.findings.quotations import QUOTATION_CANDIDATE, Quotations
from secondread.signals.findings.residue import find_residue
from secondread.signals.findings.watermark import BaseRates, find_watermark, hidden_requests

__all__ = ["BaseRates", "find_evidence"]


def find_evidence(reviews: pl.DataFrame, papers: Mapping[str, Paper]) -> pl.Series:
    """Each review's findings, in the order of their places in its raw `text`. Each paper is looked up once."""
    texts = reviews["text"].fill_null("")
    found: defaultdict[int, list[Finding]] = defaultdict(list, find_residue(texts))
    if papers:
        clues = (
            pl.DataFrame({"paper_id": reviews["paper_id"], "text": texts})
            .with_row_index()
            .filter(pl.col("paper_id").is_in(list(papers)))
            .select(
                "paper_id",
                "index",
                labels=pl.col("text").str.extract_all(LABEL_CANDIDATE),
                quotes=pl.col("text").str.contains(QUOTATION_CANDIDATE),
            )
            .group_by("paper_id")
            .agg(pl.all())
        )
        for paper_id, rows, mentions, quoting in clues.iter_rows():
            paper = papers[paper_id]
            letters = cache(partial(squash, paper.text))  # once, and only for the few papers that need it
            labels, quotations, requests = Labels(paper, letters), Quotations(paper, letters), hidden_requests(paper)
            for row, mentioned, quotes in zip(rows, mentions, quoting, strict=True):
                if requests:
                    found[row] += find_watermark(texts[row], requests)
                if not all(map(labels.plainly_has, mentioned)):
                    found[row] += labels.missing_from(texts[row])
                if quotes:
                    found[row] += quotations.missing_from(texts[row])
    ordered = {row: sorted(findings, key=lambda each: each.start) for row, findings in found.items() if findings}
    lists = {row: [finding._asdict() for finding in findings] for row, findings in ordered.items()}
    return sparse_lists(lists, len(texts), FINDING).alias("findings")
