"""A file as a stream of bytes or text, gzipped or not, within the limits."""

import gzip
import io
import re
import unicodedata
import zlib
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

from classmark.domain.errors import ClassmarkError
from classmark.formats import limits

_HEAD = 1 << 16
_CHUNK = 1 << 20
# The padding of fixed-width exports, and a terminal's colours.
NOT_TEXT = re.compile("\0|\x1b\\[[0-9;]*m")


def tidy(text: str) -> str:
    """Composed characters and single spaces, so that equal words are equal strings."""
    # Every other kind of white space counts as unprintable.
    if text.isascii() and text.isprintable() and "  " not in text:
        return text.strip()
    if "\0" in text or "\x1b" in text:
        text = NOT_TEXT.sub("", text)
    return unicodedata.normalize("NFC", " ".join(text.split()))


class _Unpacked(io.RawIOBase):
    """A gzip stream that refuses to grow past its limit."""

    def __init__(self, packed: gzip.GzipFile, name: str, limit: int) -> None:
        self._packed, self._name, self._limit = packed, name, limit

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count = self._packed.readinto(buffer)
        if self._packed.tell() > self._limit:
            raise ClassmarkError(
                f"{self._name} unpacks to more than {self._limit // limits.MB:,} MB, "
                "the limit for a gzip file of its size."
            )
        return count


class Source:
    """Each method opens the file anew, so a reader can sample it and then stream it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.name = path.name
        with self._errors():
            self.size = path.stat().st_size
            if not path.is_file():
                raise ClassmarkError(f"{self.name} is not an ordinary file.")
            with path.open("rb") as file:
                self.gzipped = file.read(2) == b"\x1f\x8b"
        if self.size > limits.FILE_BYTES:
            raise ClassmarkError(f"{self.name} is over the limit of {limits.FILE_BYTES // limits.MB:,} MB.")
        with self.open() as stream:
            self.head = stream.read(_HEAD)

    @property
    def suffix(self) -> str:
        return Path(self.name.lower().removesuffix(".gz")).suffix

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except (EOFError, zlib.error, gzip.BadGzipFile):
            raise ClassmarkError(f"{self.name} is a damaged or incomplete gzip file.") from None
        except FileNotFoundError:
            raise ClassmarkError(f"There is no file {self.path}.") from None
        except OSError as error:
            raise ClassmarkError(f"{self.name} cannot be read: {error.strerror or error}.") from None

    @contextmanager
    def open(self) -> Iterator[BinaryIO]:
        with self._errors(), self.path.open("rb") as file:
            if not self.gzipped:
                yield file
                return
            limit = min(max(self.size * limits.UNPACKED_RATIO, limits.UNPACKED_FLOOR), limits.FILE_BYTES)
            with gzip.GzipFile(fileobj=file) as packed:
                yield io.BufferedReader(_Unpacked(packed, self.name, limit), _CHUNK)

    def chunks(self) -> Iterator[bytes]:
        with self.open() as stream:
            while chunk := stream.read(_CHUNK):
                yield chunk

    def whole(self) -> bytes:
        """For formats that cannot be streamed."""
        with self.open() as stream:
            too_large = self.size > limits.IN_MEMORY_BYTES
            data = b"" if too_large else stream.read(limits.IN_MEMORY_BYTES + 1 if self.gzipped else -1)
        if too_large or len(data) > limits.IN_MEMORY_BYTES:
            raise ClassmarkError(
                f"{self.name} is over the limit of {limits.IN_MEMORY_BYTES // limits.MB:,} MB for its format."
            )
        return data

    def _telling_lines(self) -> bytes:
        """The first lines that are not plain ASCII, however far into the file they are."""
        with self.open() as stream:
            while chunk := stream.read(_HEAD):
                if not chunk.isascii():
                    lines = (chunk + stream.readline(limits.RECORD)).splitlines()
                    return b"\n".join(islice((line for line in lines if not line.isascii()), 20))
        return b""

    @cached_property
    def encoding(self) -> str:
        from charset_normalizer import from_bytes

        wide = self.head.startswith((BOM_UTF16_LE, BOM_UTF16_BE)) or self.head.count(0) > len(self.head) / 4
        known = ["utf_16", "utf_16_le", "utf_16_be"] if wide else ["utf_8", "cp1252"]
        sample = self.head[:256] if wide else self._telling_lines()
        # No threshold, and UTF-8 first: a table of codes looks nothing like the prose that it expects.
        found = [match.encoding for match in from_bytes(sample, cp_isolation=known, threshold=100)]
        return found[0] if found and "utf_8" not in found else "utf-8-sig"

    @cached_property
    def opening(self) -> str:
        """The start of the text, by which its format is recognised."""
        text = self.head.decode(self.encoding, "replace").lstrip("\ufeff")
        return text.replace("\r\n", "\n").replace("\r", "\n")

    @contextmanager
    def text(self) -> Iterator[io.TextIOWrapper]:
        """Bytes that are no character become U+FFFD, which the registry reports with their record."""
        encoding = self.encoding
        with self.open() as stream, io.TextIOWrapper(stream, encoding, "replace") as text:
            yield text

    def lines(self) -> Iterator[str]:
        """Each line with its end as `\\n`."""
        with self.text() as text:
            while line := text.readline(limits.RECORD):
                if len(line) == limits.RECORD:
                    raise self.overlong("line")
                # Files that were joined carry a byte-order mark at each seam.
                yield line[1:] if line[0] == "\ufeff" else line

    def overlong(self, what: str) -> ClassmarkError:
        return ClassmarkError(f"{self.name} has a {what} over the limit of {limits.RECORD:,} characters.")
