"""Fit the anchor model, and calibrate each test that uses anchors for each number of them."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from secondread.calibration.fitting.anchor_network import fit_networks
from secondread.calibration.fitting.anchor_pairs import choose_anchors, pair_similarities
from secondread.calibration.fitting.corpus import AI, HUMAN, POLISHED, at_most
from secondread.calibration.fitting.text_tests import authorship_groups
from secondread.calibration.groups import Group, one_group
from secondread.calibration.stored import ANCHOR, COSINE, FUSED, WITH_MANUSCRIPT, anchored_test
from secondread.signals import network
from secondread.signals.anchor import CALIBRATED_ANCHORS, Floats
from secondread.signals.anchor_model import AnchorModel, logistic
from secondread.signals.embedder import WordVectorEmbedder
from secondread.signals.similarities import SIMILARITIES, WITHOUT_MANUSCRIPT

# The band runs between these quantiles of polished reviews' authorship scores, around the threshold at 0.99.
BAND_QUANTILES = (0.8, 0.9995)
# An anchor's weight beside the text's, each in its spread among polished reviews. It is not fitted: anchors add
# nothing for an LLM that the text model knows, and earn their place on those that it does not.
ANCHOR_WEIGHT = 0.15
# Most calibration reviews are old. Later forms ask for a summary, which brings a person's review nearer to an LLM's.
ANCHOR_DRIFT_MARGIN = 1.25
_AI_REVIEWS_A_GENERATOR = 1000


@dataclass(frozen=True)
class AnchorFit:
    model: AnchorModel
    tests: dict[str, list[Group]]
    generators: list[str]
    scores: pl.DataFrame  # each review's `authorship` and anchor scores, NaN where it has none


def fit_anchors(
    scored: pl.DataFrame, pool: pl.DataFrame, manuscripts: dict[str, str], embedder: WordVectorEmbedder
) -> AnchorFit:
    """`scored` holds the assessed reviews with their cross-fitted text scores. `pool` is `scored`, or empty."""
    sampled = at_most(scored.filter(AI), _AI_REVIEWS_A_GENERATOR, "source", "generator")["review_id"]
    pairs = choose_anchors(scored, pool, CALIBRATED_ANCHORS)
    wanted = scored.select(HUMAN | POLISHED | pl.col("review_id").is_in(sampled.implode())).to_series()
    pairs = pairs.filter(wanted.gather(pairs["review"]))
    # Reviews by anchors by similarities, with NaN where a review has fewer anchors.
    found = np.full((scored.height, CALIBRATED_ANCHORS, SIMILARITIES), np.nan)
    turns = pairs.select(pl.int_range(pl.len()).over("review")).to_series()
    found[pairs["review"].to_numpy(), turns.to_numpy()] = pair_similarities(
        pairs, scored["prepared"], manuscripts, embedder
    )

    (plain, plain_logits), (full, full_logits) = (
        _cross_fit(scored, found[..., :width]) for width in (WITHOUT_MANUSCRIPT, SIMILARITIES)
    )
    model = AnchorModel(plain, full, *_band_and_fusion(scored, plain_logits[:, 0]))
    tests: dict[str, list[Group]] = {}
    human = scored.select(HUMAN).to_series().to_numpy()
    for count in range(1, CALIBRATED_ANCHORS + 1):
        tests[anchored_test(COSINE, count)] = one_group(found[human, :count, 0].max(axis=1).round(4))
        for manuscript, by_anchor in ((False, plain_logits), (True, full_logits)):
            logits = by_anchor[:, :count].mean(axis=1).round(4)
            tests[anchored_test(ANCHOR, count, manuscript)] = one_group(logits[human] + ANCHOR_DRIFT_MARGIN)
            fused = scored.with_columns(authorship_score=model.fuse(scored, logits))
            tests[anchored_test(FUSED, count, manuscript)] = authorship_groups(fused)
    by_network = {ANCHOR: logistic(plain_logits[:, 0]), ANCHOR + WITH_MANUSCRIPT: logistic(full_logits[:, 0])}
    scores = scored.select("authorship", cosine=found[:, 0, 0], **by_network)
    generators = scored["generator"].gather(pairs["anchor"]).drop_nulls().unique().sort().to_list()
    return AnchorFit(model, {test: groups for test, groups in tests.items() if groups}, generators, scores)


def _cross_fit(scored: pl.DataFrame, found: Floats) -> tuple[Floats, Floats]:
    """The network to scan with, and the logits of each review's anchors from a network that never saw its paper."""
    # One anchor for each review, as `ai` reviews have fewer to choose from, which must not give them away.
    networks = fit_networks(scored.select(pl.exclude("text", "prepared")), found[:, 0])
    unseen = np.choose(scored["fold"].to_numpy()[:, None], [network.output(each, found) for each in networks])
    return network.average(networks), unseen


def _band_and_fusion(scored: pl.DataFrame, logits: Floats) -> tuple[Floats, Floats]:
    polished = scored.with_columns(logit=logits).filter(POLISHED)
    text, logits = polished["authorship_score"].to_numpy(), polished["logit"].drop_nans().to_numpy()
    band = np.quantile(text, BAND_QUANTILES)
    if np.unique(logits).size < 2:
        return band, np.zeros(2)
    # A typical polished review keeps its score.
    slope = ANCHOR_WEIGHT * text.std() / logits.std()
    return band, np.array([slope, -slope * np.median(logits)])
