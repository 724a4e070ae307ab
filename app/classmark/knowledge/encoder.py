"""The installed text encoder, which gives texts of like meaning vectors that lie near each other."""

import json
import os
import sqlite3
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from functools import cached_property, lru_cache
from hashlib import blake2b
from pathlib import Path

import numpy as np

from classmark.domain.errors import ClassmarkError
from classmark.domain.places import cache_folder
from classmark.knowledge import store
from classmark.knowledge.arrays import Array, ArrayFolder

MODEL, TOKENIZER = "model.onnx", "tokenizer.json"
# A text's subject shows in its opening, and time grows with its length.
_MOST_TOKENS = 96
_MOST_CHARACTERS = 12 * _MOST_TOKENS
_MOST_CACHED = 200_000


class Model:
    """A sentence-transformers model as ONNX, with mean pooling."""

    def __init__(self, folder: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        self._session = onnxruntime.InferenceSession((folder / MODEL).read_bytes(), options)
        self._inputs = [entry.name for entry in self._session.get_inputs()]
        tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        tokenizer.padding, tokenizer.truncation = None, Truncation(max_length=_MOST_TOKENS)
        self._tokenizer = tokenizer.compile()

    def encode(self, texts: Sequence[str]) -> Array:
        """One text a run, since a quantised model's result would depend on the others in its batch."""
        with ThreadPoolExecutor(min(os.cpu_count() or 1, 8)) as pool:
            return np.array(list(pool.map(self._encode, texts)), np.float16)

    def _encode(self, text: str) -> Array:
        ids = np.array([self._tokenizer.encode(text[:_MOST_CHARACTERS]).ids], np.int64)
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        vector = self._session.run(None, {name: given[name] for name in self._inputs})[0][0].mean(0)
        return np.asarray(vector / np.linalg.norm(vector))


def keys_of(texts: Sequence[str]) -> list[int]:
    digests = (blake2b(text.encode(errors="replace"), digest_size=8).digest() for text in texts)
    return [int.from_bytes(digest, signed=True) for digest in digests]


def vector_cache() -> Path:
    return cache_folder() / "vectors"


class Encoder:
    """A text is encoded once: the guide's classes at the install, and any other at its first use."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        arrays = ArrayFolder(folder)
        self._installed = arrays.array("vectors")
        self._rows = {key: row for row, key in enumerate(arrays.array("keys").tolist())}
        self.width: int = self._installed.shape[1]

    @cached_property
    def guide_vectors(self) -> Array:
        """Those of the guide's classes, which together are a map of medicine."""
        return np.asarray(self._installed, np.float32)

    @cached_property
    def _model(self) -> Model:
        try:
            return Model(self._folder)
        except Exception as error:  # The two libraries' errors have no closer common class.
            raise ClassmarkError(
                "The installed encoder is damaged; install it again or remove it."
            ) from error

    def vectors(self, texts: Sequence[str]) -> Array:
        """A row of length 1 for each text."""
        keys = keys_of(texts)
        found = {key: self._installed[self._rows[key]] for key in keys if key in self._rows}
        found |= self._cached([key for key in keys if key not in found])
        if missing := {key: text for key, text in zip(keys, texts, strict=True) if key not in found}:
            clean = [text.encode(errors="replace").decode() for text in missing.values()]
            new = dict(zip(missing, self._model.encode(clean), strict=True))
            self._keep(new)
            found |= new
        return np.array([found[key] for key in keys], np.float32).reshape(len(keys), self.width)

    def _cache(self) -> "closing[sqlite3.Connection]":
        folder = vector_cache()
        folder.mkdir(parents=True, exist_ok=True)
        connection = sqlite3.connect(folder / f"{self._folder.name}.sqlite", timeout=0.5)
        return closing(connection)

    def _cached(self, keys: list[int]) -> dict[int, Array]:
        """The cache is only a convenience: one that cannot be read or written is done without."""
        found = {}
        with suppress(OSError, sqlite3.Error), self._cache() as cache:
            query = "SELECT key, vector FROM vectors WHERE key IN (SELECT value FROM json_each(?))"
            for key, vector in cache.execute(query, [json.dumps(keys)]):
                if len(vector) == 2 * self.width:
                    found[key] = np.frombuffer(vector, np.float16)
        return found

    def _keep(self, vectors: dict[int, Array]) -> None:
        with suppress(OSError, sqlite3.Error), self._cache() as cache, cache:
            cache.execute("PRAGMA synchronous = OFF")
            cache.execute("CREATE TABLE IF NOT EXISTS vectors (key INTEGER UNIQUE, vector BLOB)")
            rows = ((key, vector.tobytes()) for key, vector in vectors.items())
            cache.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", rows)
            oldest = "DELETE FROM vectors WHERE rowid <= (SELECT max(rowid) FROM vectors) - ?"
            cache.execute(oldest, [_MOST_CACHED])


def open_encoder() -> Encoder | None:
    entry = store.installed("encoder")
    return _open(entry.folder) if entry else None


@lru_cache(maxsize=1)
def _open(folder: Path) -> Encoder:
    return Encoder(folder)
