"""The annotator's classifiers: one hidden layer, fitted by scikit-learn and kept as plain arrays."""

import warnings
from typing import NamedTuple

import numpy as np

from classmark.knowledge.arrays import Array, ArrayFolder
from classmark.text.kernels import kernel

_HIDDEN = 16
_LEAST_EXAMPLES = 100
_MOST_EXAMPLES = 100_000


class Classifier(NamedTuple):
    # The last row of `hidden` and the last value of `output` are the intercepts.
    hidden: Array
    output: Array

    def predict(self, features: Array) -> Array:
        """The probability of each row."""
        probabilities: Array = _predict(np.ascontiguousarray(features.T), self.hidden, self.output)
        return probabilities

    @classmethod
    def fit(cls, features: Array, right: Array) -> "Classifier":
        """With too few examples, as from a small export, it follows the first feature alone."""
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.neural_network import MLPClassifier

        if min(right.sum(), (~right).sum()) < _LEAST_EXAMPLES:
            hidden = np.zeros((features.shape[1] + 1, 1), np.float32)
            hidden[0] = 1
            return cls(hidden, np.array([6, -3], np.float32))
        sample = np.random.default_rng(0).permutation(len(right))[:_MOST_EXAMPLES]
        mean, spread = features.mean(axis=0), features.std(axis=0) + 1e-3
        network = MLPClassifier(
            (_HIDDEN,), alpha=0.05, batch_size=200, learning_rate_init=0.005, max_iter=30, random_state=0
        )
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)
            network.fit((features[sample] - mean) / spread, right[sample])
        weights = network.coefs_[0] / spread[:, None]
        hidden = np.vstack([weights, network.intercepts_[0] - mean @ weights]).astype(np.float32)
        return cls(hidden, np.append(network.coefs_[1], network.intercepts_[1]).astype(np.float32))

    @classmethod
    def open(cls, arrays: ArrayFolder, name: str) -> "Classifier":
        return cls(arrays.array(f"{name}-hidden").copy(), arrays.array(f"{name}-output").copy())

    def save(self, arrays: ArrayFolder, name: str) -> None:
        arrays.put(f"{name}-hidden", self.hidden)
        arrays.put(f"{name}-output", self.output)


@kernel(fastmath=True)
def _predict(columns: Array, hidden: Array, output: Array) -> Array:
    width, rows = columns.shape
    scores = np.full(rows, output[-1], np.float32)
    unit = np.empty(rows, np.float32)
    for node in range(hidden.shape[1]):
        unit[:] = hidden[width, node]
        for column in range(width):
            weight = hidden[column, node]
            for row in range(rows):
                unit[row] += weight * columns[column, row]
        for row in range(rows):
            scores[row] += max(unit[row], np.float32(0)) * output[node]
    for row in range(rows):
        scores[row] = 1 / (1 + np.exp(min(-scores[row], np.float32(50))))
    return scores
