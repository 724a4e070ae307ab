"""Fitted document engines on disk, so that a large case-base reopens at once.

The cache is only a convenience: one that is missing, damaged or cannot be written is done without.
"""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from hashlib import blake2b
from importlib import import_module
from math import prod
from pathlib import Path
from typing import Any
from zlib import crc32

from classmark.casebase import history
from classmark.casebase.store import CaseBase
from classmark.domain.errors import ClassmarkError
from classmark.domain.places import cache_folder
from classmark.domain.scheme import Kind, Scheme
from classmark.domain.suggestions import Engine
from classmark.formats.writing import replacing

# Fewer cases are fitted again in less time than is worth a file.
FEWEST_CASES = 500
_UNUSED_SECONDS = 30 * 24 * 3600


@dataclass
class Fitted:
    engine: Engine
    # What the fit rests on besides its cases.
    stamp: str
    # The step, by number and uuid, up to which the engine has learnt.
    head: tuple[int, str]
    cases: int
    # Cases learnt or forgotten since the fit.
    changes: int = 0


def _path(base: CaseBase, scheme: Scheme, method: str) -> Path | None:
    if method != "best" or scheme.kind is Kind.TERMS:
        return None
    name = blake2b(f"{history.identity(base)} {scheme.name}".encode(), digest_size=12).hexdigest()
    return cache_folder() / "engines" / f"{name}.arrays"


def save(base: CaseBase, scheme: Scheme, method: str, fitted: Fitted) -> None:
    if fitted.cases < FEWEST_CASES or not (path := _path(base, scheme, method)):
        return
    from classmark.documents.best import DocumentEngine
    from classmark.documents.snapshot import to_arrays

    assert isinstance(fitted.engine, DocumentEngine)
    arrays = to_arrays(fitted.engine)
    layouts = {name: _layout(array) for name, array in arrays.items()}
    with suppress(OSError, ClassmarkError):
        path.parent.mkdir(parents=True, exist_ok=True)
        for other in path.parent.iterdir():
            if time.time() - other.stat().st_mtime > _UNUSED_SECONDS:
                other.unlink()
        with replacing(path) as draft, draft.open("wb") as file:
            file.write(json.dumps([fitted.stamp, fitted.head, fitted.cases, layouts]).encode() + b"\n")
            for array in arrays.values():
                array.tofile(file)


def _layout(array: Any) -> list[Any]:
    """With a checksum, which keeps a damaged array from the compiled kernels."""
    return [array.dtype.str, list(array.shape), crc32(array.ravel(), crc32(array.dtype.str.encode()))]


def _read(path: Path, stamp: str) -> tuple[tuple[int, str], int, dict[str, Any]] | None:
    """A line of JSON, then bare arrays: an .npz file takes several times as long to read."""
    import numpy as np

    arrays = {}
    try:
        with path.open("rb") as file:
            saved_stamp, (step, uuid), cases, layouts = json.loads(file.readline())
            if saved_stamp != stamp:
                return None
            for name, (kind, shape, _) in layouts.items():
                arrays[name] = np.fromfile(file, kind, prod(shape)).reshape(shape)
                if _layout(arrays[name]) != layouts[name]:
                    return None
        path.touch()
    except (OSError, ValueError, TypeError, MemoryError):
        return None
    return (step, uuid), cases, arrays


def load(base: CaseBase, scheme: Scheme, method: str, stamp: str) -> Fitted | None:
    if not (path := _path(base, scheme, method)) or not path.is_file():
        return None
    # NumPy comes first, so that the two threads never wait for each other's imports.
    import_module("numpy")
    with ThreadPoolExecutor(1) as pool:
        reading = pool.submit(_read, path, stamp)
        from classmark.documents.snapshot import from_arrays
        from classmark.text.words import scan

        # The first kernel to run sets numba up, which can pass while the file is read.
        scan([""])
    if not (found := reading.result()):
        return None
    head, cases, arrays = found
    try:
        return Fitted(from_arrays(scheme, arrays), stamp, head, cases)
    except KeyError:
        return None
