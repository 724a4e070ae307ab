"""The classifier of `bow` and `boc`: scikit-learn's LinearSVC, each class against the rest."""

import warnings
from collections import defaultdict
from collections.abc import Collection, Sequence

import numpy as np
from scipy.sparse import csr_matrix, vstack
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import LinearSVC

from classmark.domain.progress import Progress, silent
from classmark.engine.arrays import Array


def widened(rows: csr_matrix, width: int) -> csr_matrix:
    return csr_matrix(
        (rows.data, rows.indices, rows.indptr), shape=(rows.shape[0], max(width, rows.shape[1]))
    )


class Svm:
    def __init__(
        self, rows: csr_matrix, labels: Sequence[Collection[str]], progress: Progress = silent
    ) -> None:
        members = defaultdict(list)
        for row, classes in enumerate(labels):
            for class_id in classes:
                members[class_id].append(row)
        self.classes = sorted(members)
        self.members = [np.array(members[class_id]) for class_id in self.classes]
        # Few of Wikipedia's concepts occur in any one collection. Column 0 keeps the matrix from being empty.
        self._used = np.union1d(rows.indices, [0])
        narrow = rows[:, self._used]
        weights = [csr_matrix((0, len(self._used)), dtype=np.float32)]
        self._intercepts = np.ones(len(self.classes))
        for number, own in enumerate(self.members):
            progress("Training", number, len(self.classes))
            found = np.zeros((1, len(self._used)))
            if len(own) < len(labels):
                with warnings.catch_warnings():
                    warnings.simplefilter("ignore", ConvergenceWarning)
                    svm = LinearSVC(dual=True, random_state=0).fit(
                        narrow, np.isin(np.arange(len(labels)), own)
                    )
                found, self._intercepts[number] = svm.coef_, svm.intercept_[0]
            weights.append(csr_matrix(found, dtype=np.float32))
        self._weights = vstack(weights, format="csr").T.tocsr()

    def margins(self, rows: csr_matrix) -> Array:
        """Rows by classes."""
        return np.asarray((self._narrow(rows) @ self._weights).toarray() + self._intercepts)

    def contributions(self, row: csr_matrix, number: int) -> tuple[Array, Array]:
        """One row's columns, and what each adds to the margin of the class."""
        products = self._narrow(row).multiply(self._weights[:, number].T).tocsr()
        return self._used[products.indices], products.data

    def choose(self, rows: csr_matrix, several: bool) -> list[tuple[str, ...]]:
        """The class with the widest margin or, for several, every class with a positive one."""
        picks = [np.flatnonzero(each > 0) if several else [each.argmax()] for each in self.margins(rows)]
        return [tuple(self.classes[number] for number in numbers) for numbers in picks]

    def _narrow(self, rows: csr_matrix) -> csr_matrix:
        return widened(rows, self._used[-1] + 1)[:, self._used]
