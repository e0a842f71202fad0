"""Several similarities in one anchor score, and that score's part in the authorship test."""

from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import polars as pl

from secondread.records.arrays import read_arrays, revision_of, write_arrays
from secondread.signals import network
from secondread.signals.anchor import Floats
from secondread.signals.similarities import SIMILARITIES

# Only a review that its wording might flag can gain from an anchor.
BAND_WORDING = 2.5


@dataclass(frozen=True)
class AnchorModel:
    # Networks from the similarities of a review and an anchor to the logit that an LLM composed the review.
    plain: Floats
    with_manuscript: Floats
    band: Floats  # the authorship scores between which the text alone is uncertain
    fusion: Floats  # the slope and intercept of the shift that an anchor logit gives to an authorship score

    @property
    def revision(self) -> str:
        return revision_of(self.plain, self.with_manuscript, self.band, self.fusion)

    def logits(self, similarities: Floats) -> Floats:
        """From reviews by anchors by similarities, each review's mean, which is steadier than its best."""
        weights = self.with_manuscript if similarities.shape[-1] == SIMILARITIES else self.plain
        logits: Floats = network.output(weights, similarities).mean(axis=-1).round(4)
        return logits

    @property
    def uncertain(self) -> pl.Expr:
        """Whether anchors enter a review's verdict. It depends on the review's own text scores alone."""
        return (pl.col("wording_score") >= BAND_WORDING) & pl.col("authorship_score").is_between(*self.band)

    def fuse(self, scored: pl.DataFrame, logits: Floats) -> Floats:
        """Authorship scores after anchors. An uncertain one moves within the band, and the others stay."""
        text = scored["authorship_score"].to_numpy()
        moves = scored.select(self.uncertain.fill_null(False)).to_series().to_numpy() & ~np.isnan(logits)
        return np.where(moves, np.clip(text + np.polyval(self.fusion, logits), *self.band).round(4), text)

    def save(self, path: Path) -> None:
        write_arrays(path, "anchor model", {}, **asdict(self))

    @classmethod
    def load(cls, path: Path) -> "AnchorModel":
        return cls(**read_arrays(path, "anchor model", made_by="train").arrays)


def logistic(logits: Floats) -> Floats:
    """A logit as the similarity between 0 and 1 that users see, flattened so that high ones stay apart."""
    similarities: Floats = 1 / (1 + np.exp(-logits / 4))
    return similarities
