"""Fit the network that turns a review's and an anchor's similarities into one logit."""

import warnings

import numpy as np
import polars as pl
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from secondread.calibration.fitting.corpus import AI, FOLDS
from secondread.signals import network
from secondread.signals.anchor import Floats

_HIDDEN_UNITS = 16
_PENALTY = 10
_STEPS = 200
# A review from a small source weighs more.
_WEIGHT = pl.len().over("source", "authorship").pow(-0.75)


def fit_networks(reviews: pl.DataFrame, similarities: Floats) -> list[Floats]:
    """Network i has seen no paper of fold i. `similarities` has a row for each review, with NaN where it has none."""
    known = pl.Series(similarities.sum(axis=1)).is_not_nan()
    chosen = [known & (reviews["fold"] != fold) for fold in range(FOLDS)]
    return [_fit(reviews.filter(rows), similarities[rows.to_numpy()], seed) for seed, rows in enumerate(chosen)]


def _fit(reviews: pl.DataFrame, inputs: Floats, seed: int) -> Floats:
    examples = reviews.select(ai=AI, weight=_WEIGHT)
    if examples["ai"].n_unique() < 2:
        return network.pack(np.zeros((inputs.shape[1], 1)), np.zeros(1), np.zeros(1), 0)
    balanced = examples.select(pl.col("weight") / pl.col("weight").sum().over("ai") * pl.len() / 2).to_series()
    centre, spread = inputs.mean(axis=0), np.maximum(inputs.std(axis=0), 1e-9)
    fitted = MLPClassifier([_HIDDEN_UNITS], "tanh", solver="lbfgs", alpha=_PENALTY, max_iter=_STEPS, random_state=seed)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        fitted.fit((inputs - centre) / spread, examples["ai"].to_numpy(), sample_weight=balanced.to_numpy())
    hidden = fitted.coefs_[0] / spread[:, None]
    return network.pack(
        hidden, fitted.intercepts_[0] - centre @ hidden, fitted.coefs_[1][:, 0], fitted.intercepts_[1][0]
    )
