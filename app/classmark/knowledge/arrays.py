"""The one store of arrays on disk, for installed knowledge and for caches."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path
from tokenize import TokenError
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from classmark.domain.errors import ClassmarkError

Array = NDArray[Any]
_CONTENTS = "contents.json"
# NumPy reads an array's header as Python text.
_UNREADABLE = (OSError, ValueError, EOFError, LookupError, TypeError, MemoryError, SyntaxError, TokenError)


class Rows(NamedTuple):
    """A list of lists in compressed sparse row form."""

    indptr: Array
    indices: Array

    def row(self, number: int) -> Array:
        return self.indices[self.indptr[number] : self.indptr[number + 1]]

    @classmethod
    def of(cls, rows: Sequence[Sequence[int]]) -> "Rows":
        return cls(offsets([len(row) for row in rows]), np.fromiter(chain.from_iterable(rows), np.int32))


class Strings:
    def __init__(self, rows: Rows) -> None:
        self._rows = rows

    def __len__(self) -> int:
        return len(self._rows.indptr) - 1

    def __getitem__(self, number: int) -> str:
        return self._rows.row(number).tobytes().decode()

    def __iter__(self) -> Iterator[str]:
        data, bounds = self._rows.indices.tobytes(), self._rows.indptr.tolist()
        return (data[bounds[i] : bounds[i + 1]].decode() for i in range(len(self)))


def offsets(sizes: Sequence[int] | Array) -> Array:
    return np.concatenate([np.zeros(1, np.int64), np.cumsum(sizes, dtype=np.int64)])


class ArrayFolder:
    """Named arrays, lists of lists and lists of strings.

    Knowledge is written once with `put` and opens by memory map at no cost. A cache, which is written
    over and may be torn, uses `save` and `load`: their checksums keep a damaged array from the kernels.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def put(self, name: str, array: Array) -> None:
        with (self.folder / f"{name}.npy").open("wb") as file:
            np.save(file, array, allow_pickle=False)
            file.flush()
            os.fsync(file.fileno())

    def put_rows(self, name: str, rows: Rows) -> None:
        self.put(f"{name}.indptr", rows.indptr)
        self.put(f"{name}.indices", rows.indices)

    def put_strings(self, name: str, strings: Iterable[str]) -> None:
        data, sizes = bytearray(), []
        for string in strings:
            encoded = string.encode(errors="replace")
            data += encoded
            sizes.append(len(encoded))
        self.put_rows(name, Rows(offsets(sizes), np.frombuffer(data, np.uint8)))

    def array(self, name: str) -> Array:
        try:
            return np.asarray(np.load(self.folder / f"{name}.npy", mmap_mode="r"))
        except _UNREADABLE as error:
            raise ClassmarkError(
                f"The installed knowledge in {self.folder} is damaged; install it again or remove it."
            ) from error

    def rows(self, name: str) -> Rows:
        return Rows(self.array(f"{name}.indptr"), self.array(f"{name}.indices"))

    def strings(self, name: str) -> Strings:
        return Strings(self.rows(name))

    def save(self, arrays: Mapping[str, Array], header: object) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        for name, array in arrays.items():
            np.save(self.folder / f"{name}.npy", array, allow_pickle=False)
        sums = {name: _checksum(array) for name, array in arrays.items()}
        (self.folder / _CONTENTS).write_text(json.dumps([header, sums]), encoding="utf-8")

    def header(self) -> Any:
        """What was saved beside the arrays, or None."""
        with suppress(*_UNREADABLE):
            return json.loads((self.folder / _CONTENTS).read_bytes())[0]
        return None

    def load(self) -> dict[str, Array] | None:
        """Writable copies of all that was saved; None if any is missing or damaged."""
        with suppress(*_UNREADABLE):
            _, sums = json.loads((self.folder / _CONTENTS).read_bytes())
            arrays = {name: np.load(self.folder / f"{name}.npy") for name in sums}
            if sums == {name: _checksum(array) for name, array in arrays.items()}:
                return arrays
        return None


def _checksum(array: Array) -> int:
    return crc32(array.ravel().view(np.uint8).data, crc32(f"{array.dtype.str}{array.shape}".encode()))
