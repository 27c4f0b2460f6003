"""Boosting's example weights, kept as logarithms so that none can overflow or vanish."""

import numpy as np
from numpy.typing import NDArray

from mtlbook.cube import TIE
from mtlbook.tasks import Floats, Indices, Sample

# A task with an infinite step has weight 0. Dividing by e^_FLOOR instead turns 0 / 0 into 0.
_FLOOR = -1e300


class Weights:
    """The weights w = exp(-y F(x)) of all the examples, given their logarithms."""

    def __init__(self, sample: Sample, log_w: Floats) -> None:
        self._sample, self._log_w = sample, log_w
        log_totals = _log_sums(log_w, sample.task, len(sample.sizes))
        self.log_loss = float(np.logaddexp.reduce(log_totals))  # ln L
        self.task_shares = np.exp(log_totals - max(self.log_loss, _FLOOR))  # W_i / L
        self.within_task = np.exp(log_w - np.maximum(log_totals, _FLOOR)[sample.task])  # w / W_i

    def log_odds(self, right: NDArray[np.bool_]) -> Floats:
        """Return, for each task, ln(weight where ``right`` holds / weight where it fails)."""
        sides = _log_sums(self._log_w, 2 * self._sample.task + right, 2 * len(self._sample.sizes))
        log_wrong, log_right = sides[::2], sides[1::2]
        odds = np.zeros(len(log_right))
        np.subtract(log_right, log_wrong, out=odds, where=log_right != log_wrong)
        odds[np.abs(odds) < TIE] = 0
        return odds

    def times_exp(self, exponents: Floats) -> "Weights":
        """Return these weights multiplied by exp(exponents)."""
        return Weights(self._sample, self._log_w + exponents)


def _log_sums(logs: Floats, groups: Indices, count: int) -> Floats:
    """Return ln Σ exp(logs) over each group, factoring out the group's largest term."""
    largest = np.full(count, _FLOOR)
    np.maximum.at(largest, groups, logs)
    sums = np.bincount(groups, np.exp(logs - largest[groups]), count)
    with np.errstate(divide="ignore"):  # a group with no weight has logarithm -inf
        largest += np.log(sums)
    return largest
