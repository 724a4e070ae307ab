"""Sparse products in bounded blocks, on every core."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix, vstack

from classmark.text.kernels import kernel

Array = NDArray[Any]
Parts = tuple[Array, Array, Array]
T = TypeVar("T")
R = TypeVar("R")

CORES = min(os.cpu_count() or 1, 8)


def in_parallel(function: Callable[[T], R], jobs: Iterable[T]) -> Iterator[R]:
    """Results in order, with few enough under way that memory stays bounded and a cancel is quick."""
    jobs = list(jobs)
    if len(jobs) < 2:
        yield from map(function, jobs)
        return
    with ThreadPoolExecutor(CORES) as pool:
        running: deque[Future[R]] = deque()
        for job in jobs:
            running.append(pool.submit(function, job))
            if len(running) > CORES + 1:
                yield running.popleft().result()
        yield from (future.result() for future in running)


def slices(count: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


def parts(matrix: csr_matrix) -> Parts:
    """In the types that every kernel is compiled for."""
    return (
        matrix.indptr.astype(np.int32, copy=False),
        matrix.indices.astype(np.int32, copy=False).view(np.uint32),
        matrix.data.astype(np.float32, copy=False),
    )


def from_parts(indptr: Array, indices: Array, values: Array, width: int) -> csr_matrix:
    return csr_matrix((values, indices.view(np.int32), indptr), shape=(len(indptr) - 1, width))


def indicator(rows: Iterable[Iterable[int]], width: int) -> csr_matrix:
    """A matrix with a 1 in each listed column."""
    lists = [list(row) for row in rows]
    indices = np.fromiter(chain.from_iterable(lists), np.int32)
    indptr = np.cumsum([0, *map(len, lists)])
    return from_parts(indptr, indices, np.ones(len(indices), np.float32), width)


def stacked(blocks: Sequence[csr_matrix], width: int) -> csr_matrix:
    """Rows that were made while there were fewer columns, one under the other."""
    if not blocks:
        return csr_matrix((0, width), dtype=np.float32)
    return vstack([from_parts(*parts(block), width) for block in blocks], format="csr")


def grouped(rows: Array, columns: Array, values: Array, shape: tuple[int, int]) -> csr_matrix:
    """A matrix from entries that are in order of row."""
    indptr = np.searchsorted(rows, np.arange(shape[0] + 1))
    return csr_matrix((values.astype(np.float32, copy=False), columns, indptr), shape=shape)


def row_numbers(matrix: csr_matrix) -> Array:
    """The row of each entry."""
    return np.repeat(np.arange(matrix.shape[0], dtype=np.int32), np.diff(matrix.indptr))


def row_highest(matrix: csr_matrix) -> Array:
    """For each entry, the highest value of its row. No value is below 0."""
    owners, highest = row_numbers(matrix), np.zeros(matrix.shape[0], np.float32)
    np.maximum.at(highest, owners, matrix.data)
    return highest[owners]


def only(matrix: csr_matrix, entries: Array) -> csr_matrix:
    """With just the entries that the mask picks."""
    kept = np.flatnonzero(entries)
    return from_parts(
        np.searchsorted(kept, matrix.indptr), matrix.indices[kept], matrix.data[kept], matrix.shape[1]
    )


def spans(starts: Array, ends: Array) -> tuple[Array, Array]:
    """Every number of each range, beside the number of its range."""
    sizes = ends - starts
    owners = np.repeat(np.arange(len(sizes)), sizes)
    return owners, np.arange(len(owners)) + (ends - np.cumsum(sizes))[owners]


def best_columns(scores: Array, count: int) -> Array:
    """Each row's highest columns, highest first."""
    if count < scores.shape[1]:
        columns = np.argpartition(-scores, count, axis=1)[:, :count]
    else:
        columns = np.broadcast_to(np.arange(scores.shape[1]), scores.shape)
    order = np.argsort(-np.take_along_axis(scores, columns, 1), axis=1, kind="stable")
    return np.take_along_axis(columns, order, 1)


def dense_product(rows: csr_matrix, by_feature: csr_matrix) -> Array:
    """`rows @ by_feature`, where features that `by_feature` has never seen count for nothing."""
    product = np.zeros((rows.shape[0], by_feature.shape[1]), np.float32)
    _product(parts(rows), parts(by_feature), product)
    return product


@kernel(fastmath=True)
def _product(rows: Parts, by_feature: Parts, product: Array) -> None:
    indptr, features, values = rows
    starts, columns, weights = by_feature
    for row in range(len(indptr) - 1):
        out = product[row]
        for i in range(indptr[row], indptr[row + 1]):
            feature, value = features[i], values[i]
            if feature < len(starts) - 1:
                for j in range(np.uint64(starts[feature]), np.uint64(starts[feature + 1])):
                    out[columns[j]] += value * weights[j]
