"""A neural network with one hidden layer, held in one matrix."""

from collections.abc import Sequence

import numpy as np

from secondread.signals.anchor import Floats


def pack(hidden: Floats, hidden_biases: Floats, outputs: Floats, bias: float) -> Floats:
    """A column for each hidden unit: its weights, its bias, its weight in the output, and its part of the last bias."""
    return np.vstack([hidden, hidden_biases, outputs, np.full(outputs.size, bias / outputs.size)])


def average(networks: Sequence[Floats]) -> Floats:
    """One wider network, whose output is the mean of theirs."""
    joined = np.hstack(networks)
    joined[-2:] /= len(networks)
    return joined


def output(network: Floats, inputs: Floats) -> Floats:
    found: Floats = np.tanh(inputs @ network[:-3] + network[-3]) @ network[-2] + network[-1].sum()
    return found
