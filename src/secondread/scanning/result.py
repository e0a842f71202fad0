"""Set a scan's rows beside all that is needed to read them rightly."""

from collections.abc import Iterator, Sequence

import polars as pl

from secondread.calibration.stored import WITH_MANUSCRIPT
from secondread.records.results import NOT_ASSESSED, ScanResult
from secondread.records.reviews import Source
from secondread.records.version import __version__
from secondread.scanning.run import Scan

_PAPERS_MISSING = (
    "A review without its paper is scored, but not checked against the manuscript. Add the paper to --papers, "
    "named by the review's paper_id."
)


def scan_result(scan: Scan, reviews: pl.DataFrame, anchor_sources: Sequence[Source]) -> ScanResult:
    method, papers, calibration = scan.method, scan.papers, scan.method.calibration
    scored = reviews.filter(pl.col("wording_score").is_not_null()).select("wording_score", "authorship_score")
    worded, composed = calibration.shares.estimate(scored)
    anchor_reference = calibration.percentiles.get(method.anchor_score, {})
    paperless = reviews.clear()
    if papers:
        found = [paper_id for paper_id in reviews["paper_id"].drop_nulls().unique() if papers.has(paper_id)]
        paperless = reviews.filter(~pl.col("paper_id").is_in(found).fill_null(False))
        if 2 * paperless["anchor_similarity"].count() < reviews["anchor_similarity"].count():
            anchor_reference = calibration.percentiles.get(method.anchor_score + WITH_MANUSCRIPT, anchor_reference)
    reference = {"anchor_similarity": anchor_reference}
    reference |= {score: calibration.percentiles[score] for score in scored.columns}
    return ScanResult(
        reviews,
        method.name,
        method.fpr,
        method.fpr_upper,
        sources=[*scan.stream.sources, *(papers.sources if papers else ()), *anchor_sources],
        skipped=scan.stream.skipped,
        without_paper=paperless["review_id"].to_list(),
        paper_failures=papers.failures if papers else {},
        anchor_failures=scan.store.failures,
        hidden_text=papers.hidden_text if papers else {},
        worded_share=worded,
        composed_share=composed,
        reference=reference,
        second_opinion=scan.second_opinion.name if scan.second_opinion else None,
        provenance=_provenance(scan),
        notes=[*scan.stream.notes, *([_PAPERS_MISSING] if paperless.height else []), *_anchor_notes(scan, reviews)],
    )


def _provenance(scan: Scan) -> dict[str, str]:
    calibration = scan.method.calibration
    found = {"secondread": __version__, **scan.method.parts}
    found["calibration"] = f"{calibration.revision}, from {calibration.description}"
    if generators := scan.store.all_generators:
        found["anchors by"] = ", ".join(generators)
    if scan.store.llm:
        from secondread.llm.anchors import anchor_template

        found["anchor prompt"] = anchor_template(scan.store.llm).version
    return found


def _anchor_notes(scan: Scan, reviews: pl.DataFrame) -> Iterator[str]:
    store = scan.store
    if store.blank:
        yield f"Anchors with no prose were left out: {store.blank:,}."
    if store.given and not reviews["paper_id"].is_in(list(store.given)).any():
        yield "No review's paper id is among the anchors'. Check that both files use the same ids."
    elif store.texts and not set(scan.store.all_generators) <= set(scan.method.calibration.anchor_generators):
        yield (
            "The anchor calibration is borrowed: it was made with other LLMs than those that wrote these anchors. "
            "`secondread calibrate` makes one for yours."
        )
    if store.llm and not (store.texts or store.failures) and (reviews["verdict"] != NOT_ASSESSED).any():
        yield "No anchor was generated, as the text alone settled every verdict. --all-anchors generates them anyway."
