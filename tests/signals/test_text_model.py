from dataclasses import replace
from itertools import combinations, pairwise

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from secondread.calibration.trained import Trained
from secondread.signals.anchor import CALIBRATED_ANCHORS, vote
from secondread.signals.embedder import SHIPPED, default_embedder
from secondread.signals.ngrams import token_features
from secondread.signals.passages import strongest_runs
from secondread.text.prepare import prepare
from secondread.text.tokens import tokenize
from tests.texts import CASUAL, CHAT_STYLE, LLM_STYLE

MODEL = Trained.at(None).text_model


@given(st.lists(st.lists(st.integers(-9, 9), min_size=1, max_size=8), min_size=1, max_size=4))
def test_the_strongest_run_is_the_best_of_all_windows(groups):
    evidence, bounds = np.concatenate(groups), np.cumsum([0, *map(len, groups)])
    for (low, high), start, end in zip(pairwise(bounds), *strongest_runs(evidence, bounds), strict=True):
        assert low <= start < end <= high
        assert evidence[start:end].sum() == max(evidence[a:b].sum() for a, b in combinations(range(low, high + 1), 2))


@given(st.lists(st.sampled_from(["", "Good", ".", *CASUAL, LLM_STYLE, CASUAL[0] * 9 + CHAT_STYLE]), min_size=1))
def test_a_score_does_not_depend_on_the_other_reviews(texts):
    prepared = prepare(pl.Series(texts))
    assert MODEL.score(prepared)[-1].equals(MODEL.score(prepared[-1:]))


def test_each_token_has_its_pair_and_sentences_their_openings():
    def features(text):
        return token_features(tokenize(pl.Series([text])), MODEL.lexicon)

    one, reopened = features("Overall the results are convincing."), features("However the results are convincing.")
    # Words: the opening word, the triple that "the" ends and the opening. Pairs: the first two.
    assert (one != reopened).astype(int).tolist() == [[1, 1, 0, 0, 0, 1], [1, 1, 0, 0, 0, 0]]
    assert (features("We saw qwzxv and 12 xq.") == features("We saw vbnmkl and 345 zq.")).all()


def test_another_handicap_makes_another_revision(monkeypatch):
    shipped = MODEL.revision
    assert replace(MODEL).revision == shipped
    monkeypatch.setattr("secondread.signals.text_model.DICTION_HANDICAP", 0.1)
    assert replace(MODEL).revision != shipped


def test_high_means_ai():
    scores = MODEL.score(prepare(pl.Series([LLM_STYLE, *CASUAL])))
    for column in ("wording_score", "authorship_score"):
        assert scores[column][0] > scores[column][1:].max()


@given(st.lists(st.floats(0, 1), min_size=1, max_size=7))
def test_the_vote_is_the_mean_best_anchor_of_the_calibrated_subsets(cosines):
    subsets = combinations(cosines, min(len(cosines), CALIBRATED_ANCHORS))
    assert vote(np.array(cosines)) == pytest.approx(np.mean([max(subset) for subset in subsets]))


def test_the_embedder_reads_all_of_a_text_and_knows_meaning():
    texts = [
        "the experiments are weak",
        "evaluation is poor",
        "birds sing at night",
        "and " * 5000 + "birds",
        "and",
        "",
    ]
    vectors = default_embedder().embed(texts)
    assert vectors[0] @ vectors[1] > vectors[0] @ vectors[2] + 0.1
    assert vectors[3] @ vectors[2] > vectors[4] @ vectors[2]
    assert np.linalg.norm(vectors, axis=1) == pytest.approx([1, 1, 1, 1, 1, 0], abs=1e-5)


def test_the_shipped_files_are_under_20_mb():
    assert 1e6 < sum(path.stat().st_size for path in SHIPPED.iterdir()) < 20e6
