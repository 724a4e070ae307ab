"""Fitted engines on disk, so that a large case-base reopens at once.

The cache is only a convenience: one that is missing, damaged or cannot be written is done without.
"""

import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from hashlib import blake2b
from pathlib import Path

from classmark.casebase import history
from classmark.casebase.store import CaseBase
from classmark.domain.places import cache_folder
from classmark.domain.scheme import Kind, Scheme
from classmark.domain.suggestions import Engine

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


def _folder(base: CaseBase, scheme: Scheme) -> Path:
    name = blake2b(f"{history.identity(base)} {scheme.name}".encode(), digest_size=12).hexdigest()
    return cache_folder() / "engines" / name


def save(base: CaseBase, scheme: Scheme, method: str, fitted: Fitted) -> None:
    if fitted.cases < FEWEST_CASES or method != "best":
        return
    from classmark.engine.classifier import Classifier
    from classmark.engine.store import to_arrays
    from classmark.knowledge.arrays import ArrayFolder

    assert isinstance(fitted.engine, Classifier)
    folder = _folder(base, scheme)
    with suppress(OSError):
        ArrayFolder(folder).save(to_arrays(fitted.engine), [fitted.stamp, fitted.head, fitted.cases])
        folder.touch()
        for other in folder.parent.iterdir():
            if time.time() - other.stat().st_mtime > _UNUSED_SECONDS:
                shutil.rmtree(other) if other.is_dir() else other.unlink()


def load(base: CaseBase, scheme: Scheme, method: str, stamp: str) -> Fitted | None:
    folder = _folder(base, scheme)
    if method != "best" or not folder.is_dir():
        return None
    from classmark.knowledge.arrays import ArrayFolder

    cache = ArrayFolder(folder)
    header = cache.header()
    if not isinstance(header, list) or header[0] != stamp:
        return None
    with ThreadPoolExecutor(1) as pool:
        reading = pool.submit(cache.load)
        from classmark.engine.store import from_arrays
        from classmark.text.words import scan
        from classmark.workflows.workspace.profiles import restore

        # The first kernel to run sets numba up, which can pass while the files are read.
        scan([""])
    # Another window may have saved a newer fit meanwhile.
    if not (arrays := reading.result()) or cache.header() != header:
        return None
    with suppress(OSError):
        folder.touch()
    _, (revision, uuid), cases = header
    # A term is described by all its occurrences, so new texts call for a new fit as new cases do.
    written = history.written_since(base, revision, uuid) if scheme.kind is Kind.TERMS else set()
    return Fitted(
        from_arrays(scheme, restore, arrays),
        stamp,
        (revision, uuid),
        cases,
        cases if written is None else len(written),
    )
