"""From a prepared corpus to the files that a scan reads."""

from pathlib import Path

import numpy as np
import polars as pl

from secondread.calibration.fitting.anchors import fit_anchors
from secondread.calibration.fitting.corpus import AI, ASSESSED, FOLDS, HUMAN, POLISHED, PreparedCorpus
from secondread.calibration.fitting.linear import fit_text_model
from secondread.calibration.fitting.text_tests import authorship_groups, share_model, wording_groups
from secondread.calibration.known_reviews import KnownReviews
from secondread.calibration.stored import AUTHORSHIP, WORDING, Calibration
from secondread.calibration.trained import anchor_parts, cosine_parts, save_trained, text_parts
from secondread.records.errors import InputError
from secondread.records.progress import listener
from secondread.signals.embedder import WordVectorEmbedder

_KINDS = {"human": HUMAN, "polished": POLISHED, "ai": AI}


def require_all_kinds(corpus: PreparedCorpus) -> None:
    for name, kind in _KINDS.items():
        reviews = corpus.reviews.filter(kind, ASSESSED)
        if reviews["fold"].n_unique() < FOLDS:
            raise InputError(
                f"The corpus's `train` and `calibration` splits hold {reviews.height} `{name}` reviews that can be "
                f"assessed, of {reviews['paper_id'].n_unique()} papers. Training needs human, polished and ai "
                "reviews, each of some dozens of papers. `secondread dataset build` makes them."
            )


def train_into(folder: Path, corpus: PreparedCorpus, embedder: WordVectorEmbedder, with_anchors: bool = True) -> None:
    fit = fit_text_model(corpus)
    with listener().task("Calibrating", None):
        scored = fit.score_unseen(corpus.reviews.filter(ASSESSED, pl.col("authorship") != "unknown"))
        anchors = fit_anchors(scored, scored if with_anchors else scored.clear(), corpus.manuscripts, embedder)
    humans = scored.filter(HUMAN)
    percentiles = {
        score: {name: _percentiles(scored.filter(kind)[score]) for name, kind in _KINDS.items()}
        for score in ("wording_score", "authorship_score")
    }
    for score in anchors.scores.drop("authorship").columns:
        by_kind = anchors.scores.select("authorship", score).drop_nans().partition_by("authorship", as_dict=True)
        percentiles[score] = {kind: _percentiles(reviews[score]) for (kind,), reviews in by_kind.items()}
    calibration = Calibration(
        description=f"{humans.height:,} human and {scored.filter(POLISHED).height:,} polished corpus reviews",
        made_with=text_parts(fit.model) | cosine_parts(embedder) | anchor_parts(anchors.model, embedder),
        tests={WORDING: wording_groups(humans), AUTHORSHIP: authorship_groups(scored), **anchors.tests},
        anchor_generators=anchors.generators,
        percentiles=percentiles,
        shares=share_model(scored),
    )
    known = KnownReviews.of(humans["prepared"], humans["wording_score"])
    save_trained(folder, fit.model, embedder, anchors.model, calibration, known)


def _percentiles(scores: pl.Series) -> list[float]:
    return [round(value, 4) for value in np.percentile(scores.to_numpy(), range(101)).tolist()]
