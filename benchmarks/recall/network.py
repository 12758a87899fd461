"""Fits a small network that scores each candidate of a list, so that the evidence comes first."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from everken.search.mix import Network
from everken.search.scan import Floats


@dataclass(frozen=True, slots=True)
class Lists:
    """Candidate lists padded to one length."""

    inputs: Floats
    """By list, candidate and signal."""
    real: NDArray[np.bool_]
    """False for padding."""
    targets: Floats
    """For each piece of evidence, its share of the question's evidence."""
    weights: Floats
    """How often each list is drawn."""


@dataclass(frozen=True, slots=True)
class Settings:
    members: int = 4
    hidden: int = 16
    steps: int = 900
    batch: int = 32
    rate: float = 0.01
    decay: float = 0.01
    linear_decay: float = 0.01
    dropout: float = 0.15
    """The share of signals hidden from each list, so that the mix does not lean on a few."""


def fit_network(lists: Lists, settings: Settings) -> Network:
    """Several networks from different seeds, averaged into one. It takes the signals as they are."""
    sample = lists.inputs[lists.real]
    mean, spread = sample.mean(axis=0, dtype=np.float64), sample.std(axis=0, dtype=np.float64)
    # A rare signal must not be blown up into a loud one.
    spread = np.maximum(spread, 0.075 * np.abs(sample - mean.astype(np.float32)).max(axis=0) + 1e-6)
    standard = (lists.inputs - mean.astype(np.float32)) / spread.astype(np.float32)
    members = [_fit_member(standard, lists, settings, seed) for seed in range(settings.members)]
    hidden = np.hstack([member.hidden for member in members]) / spread[:, None]
    return Network(
        direct=(np.mean([member.direct for member in members], axis=0) / spread).astype(np.float32),
        hidden=hidden.astype(np.float32),
        bias=(np.hstack([member.bias for member in members]) - mean @ hidden).astype(np.float32),
        output=np.hstack([member.output for member in members]) / np.float32(len(members)),
    )


def _fit_member(inputs: Floats, lists: Lists, settings: Settings, seed: int) -> Network:
    """Adam, with a rate that falls to nothing."""
    random = np.random.default_rng(seed)
    width, hidden = inputs.shape[2], settings.hidden
    starts = np.zeros(width), random.normal(0, 0.5 * width**-0.5, (width, hidden)), np.zeros(hidden)
    values = [start.astype(np.float32) for start in (*starts, random.normal(0, 0.2, hidden))]
    network = Network(*values)
    decays = (settings.linear_decay, settings.decay, 0.0, settings.decay)
    means, squares = [0 * value for value in values], [0 * value for value in values]
    odds = lists.weights.astype(np.float64)
    for step, batch in enumerate(
        random.choice(len(odds), (settings.steps, settings.batch), p=odds / odds.sum())
    ):
        kept = random.random((len(batch), 1, width)) >= settings.dropout
        shown = inputs[batch] * (kept / np.float32(1 - settings.dropout))
        gradients = _gradients(network, shown, lists.real[batch], lists.targets[batch])
        rate = settings.rate * (1 - step / settings.steps) * (1 - 0.99 ** (step + 1)) ** 0.5
        for value, gradient, decay, mean, square in zip(
            values, gradients, decays, means, squares, strict=True
        ):
            gradient += decay * value
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            value -= rate * mean / (np.sqrt(square) + 1e-8)
    return network


def _gradients(network: Network, inputs: Floats, real: NDArray[np.bool_], targets: Floats) -> list[Floats]:
    """Of a softmax loss in which each piece of evidence competes with the non-evidence alone."""
    flat = inputs.reshape(-1, inputs.shape[2])
    active = np.maximum(flat @ network.hidden + network.bias, 0)
    scores = (flat @ network.direct + active @ network.output).reshape(real.shape)
    scores = np.where(real, scores, -np.inf)
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    rivals = odds * (targets == 0)
    against = rivals.sum(axis=1, keepdims=True) + 1e-12
    lost = targets * against / (odds + against)
    slope = ((rivals / against * lost.sum(axis=1, keepdims=True) - lost) / len(inputs)).ravel()
    inner = slope[:, None] * network.output * (active > 0)
    return [slope @ flat, flat.T @ inner, inner.sum(axis=0), slope @ active]
