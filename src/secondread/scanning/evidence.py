"""What a person can look at in a flagged review: its passage, and its points beside the anchors'."""

import polars as pl

from secondread.calibration.trained import Trained
from secondread.records.results import FLAGGED, MATCH, PASSAGE, sparse_lists
from secondread.scanning.anchor_store import AnchorStore
from secondread.signals.anchor import anchored_papers
from secondread.signals.matches import matching_points


def passages(judged: pl.DataFrame, trained: Trained) -> pl.Series:
    rows = judged["partial"].arg_true() if "partial" in judged else pl.Series(dtype=pl.UInt32)
    places = trained.text_model.locate_passages(judged["text"].gather(rows)) if len(rows) else []
    found = {row: [{"start": start, "end": end}] for row, (start, end) in zip(rows, places, strict=True)}
    return sparse_lists(found, judged.height, PASSAGE)


def matches(judged: pl.DataFrame, store: AnchorStore, trained: Trained) -> pl.Series:
    found: dict[int, list[dict[str, object]]] = {}
    if store.texts:
        flagged = judged.with_columns(pl.when(pl.col("verdict").is_in(FLAGGED)).then("paper_id"))
        paper_ids = flagged["paper_id"].to_list()
        for row, closest in matching_points(anchored_papers(flagged, store.texts, {}), trained.embedder):
            generators = store.generators[paper_ids[row]]
            found[row] = [
                {"point": point, "anchor_point": theirs, "generator": generators[anchor], "similarity": similarity}
                for point, theirs, anchor, similarity in closest
            ]
    return sparse_lists(found, judged.height, MATCH)
