"""The default method: the wording test, then the authorship test, which anchors help where the text leaves doubt."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np
import polars as pl

from secondread.calibration.groups import rate_upper_bound, require_rate, worst_p
from secondread.calibration.stored import ANCHOR, AUTHORSHIP, FUSED, WORDING, Calibration, anchored_test
from secondread.calibration.trained import Trained, anchor_parts, text_parts
from secondread.records.results import AI_WORDING, AI_WRITTEN, NO_EVIDENCE, NOT_ASSESSED, POLISHED_RATE
from secondread.scanning.method import Anchors
from secondread.signals.anchor import Floats
from secondread.signals.anchor_model import logistic
from secondread.signals.similarities import SIMILARITIES, review_similarities

_WHOLE, _PART = "The wording reads as an LLM's", "Only part of the review reads as an LLM's"
_COMPOSED = ", and polishing a person's review does not explain it."
_COMPOSED_BY_ANCHORS = ", and with its closeness to an LLM's own review of the paper, polishing does not explain it."
_MAYBE_POLISHED = ". The points may be the reviewer's own."
_NOTHING = "The wording is within the range of human reviews."


class DefaultMethod:
    name = "default"
    anchor_score = ANCHOR

    def __init__(self, trained: Trained, calibration: Calibration, fpr: float) -> None:
        self.trained, self.calibration, self.fpr = trained, calibration, fpr
        self.parts = text_parts(trained.text_model)
        calibration.require_made_with(self.parts)
        require_rate(calibration.groups(WORDING), fpr)
        require_rate(calibration.groups(AUTHORSHIP), POLISHED_RATE)

    @property
    def fpr_upper(self) -> float:
        return rate_upper_bound(self.calibration.groups(WORDING), self.fpr)

    def screen(self, prepared: pl.Series) -> pl.DataFrame:
        scored = self.trained.text_model.score(prepared)
        return scored.with_columns(wants_anchors=pl.col("obstacle").is_null() & self.trained.anchor_model.uncertain)

    def judge(self, screened: pl.DataFrame, anchors: Anchors, manuscripts: Mapping[str, str]) -> pl.DataFrame:
        scores = pl.col("wording_score", "authorship_score")
        judged = screened.with_columns(pl.when(pl.col("obstacle").is_null()).then(scores))
        judged = judged.with_columns(
            wording_p=worst_p(self.calibration.groups(WORDING), judged["wording_score"]),
            authorship_p=worst_p(self.calibration.groups(AUTHORSHIP), judged["authorship_score"]),
            text_authorship_score="authorship_score",
        )
        if anchors:
            judged = self._with_anchors(judged, anchors, manuscripts)
        return self._with_verdicts(judged.fill_nan(None))

    def _with_anchors(self, judged: pl.DataFrame, anchors: Anchors, manuscripts: Mapping[str, str]) -> pl.DataFrame:
        model, embedder = self.trained.anchor_model, self.trained.embedder
        self.parts |= anchor_parts(model, embedder)
        self.calibration.require_made_with(self.parts)
        # Reviews are calibrated by their number of anchors, and by whether the manuscript is at hand.
        alike: defaultdict[tuple[int, bool], dict[int, Floats]] = defaultdict(dict)
        for row, found in review_similarities(judged, anchors, manuscripts, embedder):
            alike[len(found), found.shape[1] == SIMILARITIES][row] = found

        logits, anchor_p = np.full((2, judged.height), np.nan)
        authorship, authorship_p = judged.select("authorship_score", "authorship_p").to_numpy(writable=True).T
        for kind, by_row in alike.items():
            rows = np.array(list(by_row))
            logits[rows] = model.logits(np.array(list(by_row.values())))
            if humans := self.calibration.tests.get(anchored_test(ANCHOR, *kind)):
                anchor_p[rows] = worst_p(humans, logits[rows])
            rows = rows[judged["wants_anchors"].to_numpy()[rows]]
            authorship[rows] = model.fuse(judged[rows], logits[rows])
            authorship_p[rows] = worst_p(self.calibration.groups(anchored_test(FUSED, *kind)), authorship[rows])
        return judged.with_columns(
            anchor_similarity=logistic(logits),
            anchor_p=anchor_p,
            authorship_score=authorship,
            authorship_p=authorship_p,
        )

    def _with_verdicts(self, judged: pl.DataFrame) -> pl.DataFrame:
        flagged, composed = pl.col("wording_p") <= self.fpr, pl.col("authorship_p") <= POLISHED_RATE
        verdict = (
            pl.when(~flagged)
            .then(pl.lit(NO_EVIDENCE))
            .when(composed)
            .then(pl.lit(AI_WRITTEN))
            .when(flagged)
            .then(pl.lit(AI_WORDING))
        )
        extent = pl.when("partial").then(pl.lit(_PART)).otherwise(pl.lit(_WHOLE))
        raised = pl.col("authorship_score") > pl.col("text_authorship_score")
        authorship = (
            pl.when(~composed)
            .then(pl.lit(_MAYBE_POLISHED))
            .when(raised)
            .then(pl.lit(_COMPOSED_BY_ANCHORS))
            .otherwise(pl.lit(_COMPOSED))
        )
        return judged.with_columns(
            verdict=verdict.otherwise(pl.lit(NOT_ASSESSED)),
            reason=pl.coalesce("obstacle", pl.when(flagged).then(extent + authorship), pl.lit(_NOTHING)),
            partial=(pl.col("partial") & flagged).fill_null(False),
        )
