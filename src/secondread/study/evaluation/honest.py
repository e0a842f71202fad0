"""The promises: how often honest reviews are flagged."""

from collections.abc import Iterator

import polars as pl

from secondread.calibration.fitting.corpus import ASSESSED, HUMAN, POLISHED
from secondread.calibration.fitting.damage import MEASURING_QUESTIONS, THIRD_PERSONS, in_third_person, under_questions
from secondread.calibration.groups import LENGTH_BAND
from secondread.study.evaluation.figures import IS_FLAGGED, IS_WRITTEN, Figure, rate, rates_by
from secondread.study.evaluation.judging import Judge

_JOURNALS = "PeerJ|Royal Society|F1000"
VENUE_GROUP = (
    pl.when(pl.col("venue").str.contains(_JOURNALS))
    .then(pl.lit("journals"))
    .when(pl.col("year") <= 2020)
    .then(pl.lit("conferences to 2020"))
    .otherwise(pl.lit("conferences from 2021"))
)
# The corpus says nothing of who wrote a review. These slips are typical of writers with another first language.
_LEARNER_SLIPS = (
    r"(?i)\b(?:informations|researches|evidences|literatures|feedbacks|advices|softwares|an other|in the other hand"
    r"|(?:allows?|permits?|enables?) to|(?:suggest|recommend) (?:the authors? )?to|discuss about|lacks of|more better"
    r"|authors (?:has|does|proposes|presents|shows|uses)"
    r"|(?:paper|work) (?:propose|present|provide|show)|it is better to)\b"
)
_RECENT = 2023


def honest_figures(judge: Judge, judged: pl.DataFrame, abstracts: pl.DataFrame) -> Iterator[Figure]:
    section = "Honest reviews"
    humans, polished = judged.filter(HUMAN, ASSESSED), judged.filter(POLISHED, ASSESSED)
    yield from rate(section, "human", "flagged", humans, IS_FLAGGED)
    yield from rates_by(section, "human, {}", "flagged", humans, IS_FLAGGED, VENUE_GROUP)
    yield from rates_by(section, "human, {}", "flagged", humans, IS_FLAGGED, LENGTH_BAND)
    formed = judge.on_changed(humans, under_questions(humans["text"], MEASURING_QUESTIONS))
    yield from rate(section, "human, under a form's questions", "flagged", formed, IS_FLAGGED)
    if len(recent := abstracts.filter(pl.col("year") >= _RECENT)["text"]):
        drawn = recent.sample(humans.height, with_replacement=True, seed=0)
        recast = in_third_person(drawn, THIRD_PERSONS[:1])
        for name, pasted in {
            "after a recent abstract": drawn + "\n\n" + humans["text"],
            "before a recent abstract": humans["text"] + "\n\n" + drawn,
            "after a recent abstract in the third person": recast + "\n\n" + humans["text"],
        }.items():
            yield from rate(section, f"human, {name}", "flagged", judge.on_changed(humans, pasted), IS_FLAGGED)
    cut = judge.on_changed(humans, first_words(humans["text"], 60)).filter(ASSESSED)
    yield from rate(section, "human, cut to 60 words", "flagged", cut, IS_FLAGGED)
    yield from rate(section, "polished", "ai-written", polished, IS_WRITTEN)
    yield from rates_by(section, "polished, {}", "ai-written", polished, IS_WRITTEN, pl.col("source"))
    yield from rate(section, "polished", "flagged", polished, IS_FLAGGED)
    yield from _fairness(humans)


def _fairness(humans: pl.DataFrame) -> Iterator[Figure]:
    section = "False flags by venue, year and writer"
    for column in ("venue", "year"):
        large = pl.when(pl.len().over(column) >= 200).then(pl.col(column))
        yield from rates_by(section, "human, {}", "flagged", humans, IS_FLAGGED, large)
    slips = humans.filter(pl.col("text").str.contains(_LEARNER_SLIPS))
    yield from rate(section, "human, with a learner's slip", "flagged", slips, IS_FLAGGED)
    opening = pl.col("text").str.to_lowercase().str.extract_all("[a-z]+").list.head(100)
    variety = humans.filter(opening.list.len() == 100).with_columns(variety=opening.list.n_unique())
    plain = variety.filter(pl.col("variety") <= pl.col("variety").quantile(0.25))
    yield from rate(section, "human, the quarter with the least varied words", "flagged", plain, IS_FLAGGED)


def first_words(texts: pl.Series, count: int) -> pl.Series:
    return texts.str.extract_all(r"\S+\s*").list.head(count).list.join("")
