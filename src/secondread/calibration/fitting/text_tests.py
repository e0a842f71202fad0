"""The groups that calibrate the wording test and the authorship test, and the model of a venue's share."""

import polars as pl

from secondread.calibration.fitting.corpus import AI, FAMILY, HUMAN, POLISHED
from secondread.calibration.groups import LENGTH_BAND, Group, by_venue_and_length, groups_by, one_group
from secondread.calibration.share import ShareModel, cell_shares

# About how much higher a venue group's reviews score than the worst other group's, in a fit that leaves it out.
DRIFT_MARGIN = 0.4
# The same for the reviews polished by the family of LLMs that rewrites most freely.
POLISHING_MARGIN = 0.1
# At a rate of 1%, a smaller group's threshold would rest on its one or two highest scores.
_MIN_POLISHED_GROUP = 500
_MIN_SHARE_GROUP = 300
_SHARE_CUT_QUANTILE = 0.97


def wording_groups(humans: pl.DataFrame) -> list[Group]:
    venues = humans.select(pl.format("{} {}", "venue", "year")).to_series()
    return by_venue_and_length(humans, venues, humans["wording_score"] + DRIFT_MARGIN, "smaller venues")


def authorship_groups(scored: pl.DataFrame) -> list[Group]:
    """Polished reviews by source, by maker of the LLM and by length; and those that no LLM touched, as one."""
    polished = scored.filter(POLISHED).select("authorship_score", "source", family=FAMILY, length=LENGTH_BAND)
    groups, raised = [], polished["authorship_score"] + POLISHING_MARGIN
    for kind in ("source", "family", "length"):
        names = "polished, " + polished[kind]
        groups += groups_by(names, raised, f"polished, by {kind}", _MIN_POLISHED_GROUP)
    humans = scored.filter(HUMAN)["authorship_score"]
    # A sample will do for a rate of 1%.
    return groups + one_group(humans.gather_every(humans.len() // 3000 + 1).to_numpy())


def share_model(scored: pl.DataFrame) -> ShareModel:
    cut = scored.filter(POLISHED).select(pl.col("authorship_score").quantile(_SHARE_CUT_QUANTILE)).item()
    from_notes = pl.col("authorship") == "from_notes"
    kinds = []
    for kind in (HUMAN, POLISHED, AI | from_notes):
        reviews = scored.filter(kind)
        groups = [group for group in reviews.partition_by("source") if group.height >= _MIN_SHARE_GROUP]
        kinds.append([cell_shares(group, cut) for group in groups or [reviews]])
    return ShareModel(cut, kinds)
