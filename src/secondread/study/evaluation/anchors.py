"""What anchors find: the study's Anchor, ours, and their part in the default method."""

from collections.abc import Iterator

import polars as pl

from secondread.calibration.fitting.anchor_pairs import CAN_ANCHOR
from secondread.calibration.fitting.corpus import AI, ASSESSED, HUMAN, POLISHED, PreparedCorpus
from secondread.study.evaluation.figures import IS_WRITTEN, Figure, area, rate, rates_by
from secondread.study.evaluation.judging import Judge

_RATES = (0.001, 0.005, 0.01)


def anchor_figures(judge: Judge, corpus: PreparedCorpus, judged: pl.DataFrame) -> Iterator[Figure]:
    tested = corpus.reviews.filter(AI | (ASSESSED & (HUMAN | POLISHED)))
    study = judge.with_anchors(judge.anchor, tested, corpus.reviews, {})
    if study.is_empty():
        return
    yield from _alone("The study's Anchor", study, _RATES)
    ours = judge.with_anchors(judge.default, tested, corpus.reviews, corpus.manuscripts)
    yield from _alone("Our anchor score alone", ours, _RATES[-1:])
    without = judge.with_anchors(judge.default, tested.filter(~POLISHED), corpus.reviews, {})
    yield from _alone("Our anchor score alone, without manuscripts", without, _RATES[-1:])
    # A score that only heard an LLM's style would flag these too.
    pool = corpus.reviews.filter(CAN_ANCHOR)
    ids = pool["paper_id"].unique().sort()
    swapped = pool.with_columns(pl.col("paper_id").replace(ids, ids.shuffle(seed=0)))
    control = judge.with_anchors(judge.default, tested.filter(AI), swapped, {})
    if control.height:
        section = "Our anchor score, with a random paper's anchors"
        yield from rate(section, "ai", f"flagged at {_RATES[-1]:.1%}", control, pl.col("anchor_p") <= _RATES[-1])

    section = "The default method with anchors"
    yield from rates_by(section, "ai, {}", "ai-written", ours.filter(AI), IS_WRITTEN, pl.col("source"))
    yield from rates_by(section, "polished, {}", "ai-written", ours.filter(POLISHED), IS_WRITTEN, pl.col("source"))
    for name, kind in {"human": HUMAN, "unknown": pl.col("authorship") == "unknown", "any": pl.lit(True)}.items():
        papers = judged.filter(kind).group_by("paper_id").agg(pl.col("wants_anchors").any())
        yield from rate(section, f"papers, by their {name} reviews", "need no anchor", papers, ~pl.col("wants_anchors"))


def _alone(section: str, judged: pl.DataFrame, rates: tuple[float, ...]) -> Iterator[Figure]:
    yield from area(section, "ai against human", judged, "anchor_similarity")
    for target in rates:
        for name, kind in {"human": HUMAN, "ai": AI, "polished": POLISHED}.items():
            yield from rate(
                section, name, f"flagged at {target:.1%}", judged.filter(kind), pl.col("anchor_p") <= target
            )
    # What the score could do with a perfect threshold, where the calibrated one misses its target.
    humans = judged.filter(HUMAN)["anchor_similarity"].drop_nulls().sort(descending=True)
    if len(humans):
        above = pl.col("anchor_similarity") > humans[len(humans) // 100]
        yield from rate(section, "ai", "above the top 1% of these human reviews", judged.filter(AI), above)
