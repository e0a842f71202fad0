"""A venue's own calibration: its human reviews in place of the shipped ones, or beside them where they are few."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from secondread.calibration.groups import MIN_GROUP, Group, by_venue_and_length, one_group
from secondread.calibration.stored import ANCHOR, COSINE, WORDING, Calibration, anchored_test
from secondread.calibration.trained import Trained, cosine_parts
from secondread.llm.embedders import Embedder
from secondread.signals.anchor import CALIBRATED_ANCHORS, review_cosines
from secondread.signals.similarities import WITHOUT_MANUSCRIPT, review_similarities

_OWN = "the venue's reviews"


def with_venue_wording(base: Calibration, humans: pl.DataFrame) -> Calibration:
    """`humans` has `wording_score`, `words` and a `venue` name for each assessed review."""
    scores, description = humans["wording_score"], f"{humans.height:,} of a venue's own human reviews"
    if humans.height >= MIN_GROUP:
        own = by_venue_and_length(humans, humans["venue"], scores, _OWN)
    else:
        own, description = one_group(scores, _OWN), f"{description}, beside {base.description}"
    return replace(base, description=description, tests={**base.tests, WORDING: _merged(own, base.tests[WORDING])})


def with_venue_anchors(
    base: Calibration,
    trained: Trained,
    embedder: Embedder,
    humans: pl.DataFrame,
    anchors: Mapping[str, Sequence[str]],
    manuscripts: Mapping[str, str],
    generators: list[str],
) -> Calibration:
    same_scale = cosine_parts(embedder) == cosine_parts(trained.embedder)
    tests = {test: groups for test, groups in base.tests.items() if same_scale or not test.startswith(COSINE)}
    cosines = [found for _, found in review_cosines(humans, anchors, embedder)]
    several = [found for _, found in review_similarities(humans, anchors, manuscripts, trained.embedder)]
    for count in range(1, CALIBRATED_ANCHORS + 1):
        enough = [found[:count] for found in several if len(found) >= count]
        own = {anchored_test(COSINE, count): [found[:count].max() for found in cosines if found.size >= count]}
        for manuscript, rows in (
            (False, [found[:, :WITHOUT_MANUSCRIPT] for found in enough]),
            (True, [found for found in enough if found.shape[1] > WITHOUT_MANUSCRIPT]),
        ):
            if rows:
                own[anchored_test(ANCHOR, count, manuscript)] = trained.anchor_model.logits(np.array(rows)).tolist()
        tests |= {test: _merged(one_group(scores, _OWN), tests.get(test, [])) for test, scores in own.items() if scores}
    borrowed = len(tests[anchored_test(COSINE, 1)]) > 1
    return replace(
        base,
        made_with={**base.made_with, **cosine_parts(embedder)},
        tests=tests,
        anchor_generators=base.anchor_generators if borrowed else generators,
        percentiles={score: kinds for score, kinds in base.percentiles.items() if same_scale or score != COSINE},
    )


def _merged(own: list[Group], shipped: list[Group]) -> list[Group]:
    """Too few reviews to promise a rate can only tighten the shipped thresholds."""
    if not shipped or all(group.scores.size >= MIN_GROUP for group in own):
        return own
    return shipped + [replace(group, only_tightens=True) for group in own]
