import math
from collections import Counter

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from secondread.calibration.trained import Trained
from secondread.signals import network
from secondread.signals.anchor import AnchoredPaper
from secondread.signals.matches import matching_points
from secondread.signals.similarities import SIMILARITIES, WITHOUT_MANUSCRIPT, similarities
from secondread.text.prepare import prepare

SHIPPED = Trained.at(None)
TEXTS = st.lists(st.sampled_from(["the", "forest", "owls", "sing", "zzyzx", "7", "."]), max_size=12).map(" ".join)
SEVERAL = st.lists(TEXTS, min_size=1, max_size=3)
PAPERS = st.builds(AnchoredPaper, st.just([]), SEVERAL, SEVERAL, st.none() | TEXTS)


def measured(*papers):
    return [found for _, found in similarities(papers, SHIPPED.embedder)]


def of_pair(review, anchor, manuscript=None):
    return measured(AnchoredPaper([0], [review], [anchor], manuscript))[0][0, 0]


@given(TEXTS, TEXTS)
def test_shares_agree_with_counting_by_hand(review, anchor):
    found = of_pair(review, anchor)
    for length, start in (1, 1), (2, 7):
        own, other = (
            Counter(zip(*(text.replace(".", "").split()[skip:] for skip in range(length)), strict=False))
            for text in (review, anchor)
        )
        common, counted = len(own.keys() & other.keys()), sum(math.sqrt(own[term] * other[term]) for term in own)
        for place, terms in (start, own), (start + 3, other):
            assert found[place : place + 2] == pytest.approx(
                [common / (len(terms) or 1), counted / (terms.total() or 1)]
            )


@given(st.lists(PAPERS, min_size=1, max_size=4))
def test_a_pair_measures_the_same_alone_as_among_other_papers(papers):
    for paper, found in zip(papers, measured(*papers), strict=True):
        assert found.shape[2] == (SIMILARITIES if paper.manuscript else WITHOUT_MANUSCRIPT)
        assert found[-1, -1] == pytest.approx(of_pair(paper.reviews[-1], paper.anchors[-1], paper.manuscript), abs=1e-9)


def test_papers_stay_apart_across_blocks():
    papers = [AnchoredPaper([number], [f"owls n{number}"], [f"bats n{number + number % 2}"]) for number in range(600)]
    assert [found[0, 0, 1] for found in measured(*papers)] == [0.5, 0] * 300


def test_what_the_manuscript_says_is_discounted():
    texts = "forest owls sing, sadly", "forest owls sing, happily"
    said, unsaid = (of_pair(*texts, manuscript)[WITHOUT_MANUSCRIPT:] for manuscript in ("Forest owls sing.", "Tides."))
    assert said[[0, 1, 4, 5]] == pytest.approx(0)
    assert (unsaid[[0, 1, 4, 5]] > 0.3).all()


def test_a_copy_of_the_anchor_scores_high_and_an_unrelated_review_low():
    example = pl.read_csv("examples/reviews.csv").sort(pl.col("text").str.len_chars()).unique("paper_id", keep="last")
    one, other = prepare(example.sort("paper_id")["text"])[:2]
    copy, unrelated = SHIPPED.anchor_model.logits(np.array([[of_pair(one, one)], [of_pair(other, one)]]))
    assert copy > 4 > 0 > unrelated


def test_an_average_of_networks_gives_the_mean_of_their_outputs():
    draw = np.random.default_rng(0).normal
    parts = [(draw(size=(5, units)), draw(size=units), draw(size=units), draw()) for units in (1, 3, 4)]
    inputs = draw(size=(6, 5))
    expected = np.mean([np.tanh(inputs @ hidden + biases) @ out + bias for hidden, biases, out, bias in parts], axis=0)
    assert network.output(network.average([network.pack(*part) for part in parts]), inputs) == pytest.approx(expected)


def test_each_review_is_matched_with_its_own_papers_anchors():
    tides = "The tide model is never tested during a winter storm."
    owls = "The owls were counted on only three nights in one forest."
    papers = [
        AnchoredPaper([4, 9], [f"Good. {owls} {tides}", "Too short."], ["Fine.", tides]),
        AnchoredPaper([2], [tides], ["No long sentence."]),
        AnchoredPaper([7], [owls], [owls, tides]),
    ]
    assert dict(matching_points(papers, SHIPPED.embedder)) == {
        4: [(tides, tides, 1, 1.0)],
        9: [],
        7: [(owls, owls, 0, 1.0)],
    }
    assert not list(matching_points([AnchoredPaper([0], ["Good."], ["Fine."])], SHIPPED.embedder))
