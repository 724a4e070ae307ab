"""Writing a file so that a failure leaves whatever was there."""

import os
import re
import shutil
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NewType, TextIO
from zlib import crc32

from classmark.domain.errors import ClassmarkError

# A path that may be written. Every writer asks for one, so that the type check finds a file that
# bypasses the guard. `Workspace.output` gives one for a name that the user chose.
Output = NewType("Output", Path)

NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_DRAFT = re.compile(r"\.[0-9a-f]{12,20}\.part(\.\w+)?")
_ABANDONED_SECONDS = 24 * 3600
# A virus scanner on Windows holds a fresh file for a moment.
_RENAME_PAUSES = (0.05, 0.1, 0.3, 0.6)


def own_file(path: Path) -> Output:
    """For a name that Classmark chose itself, such as a cache's, or for a case-base that is not there yet."""
    return Output(path)


def _tidy(folder: Path, mark: str) -> None:
    """Remove the drafts that killed programs left: those for this target, and any that lie untouched."""
    for draft in folder.glob(".*.part*"):
        with suppress(OSError):
            abandoned = time.time() - draft.stat().st_mtime > _ABANDONED_SECONDS
            if _DRAFT.fullmatch(draft.name) and (abandoned or draft.name.startswith(f".{mark}")):
                draft.unlink()


def _rename(draft: Path, target: Path) -> None:
    for pause in _RENAME_PAUSES:
        with suppress(PermissionError):
            draft.replace(target)
            return
        time.sleep(pause)
    raise ClassmarkError(
        f"{target.name} is open in another program, such as Excel. Close it there and try again."
    )


@contextmanager
def replacing(path: Output) -> Iterator[Path]:
    """Give a path beside `path` to write to, and rename it to `path` if the block ends well."""
    target = path.resolve()
    mark = f"{crc32(os.fsencode(target.name)):08x}"
    draft = target.with_name(f".{mark}{uuid.uuid4().hex[:12]}.part{target.suffix}")
    try:
        # Renaming would replace a device or a protected file that writing could not.
        if target.exists() and not target.is_file():
            raise ClassmarkError(f"{path} cannot be written: it is a folder or a device.")
        if target.exists() and not os.access(target, os.W_OK):
            raise ClassmarkError(f"{path} cannot be written: it is read-only.")
        if not target.parent.is_dir():
            raise ClassmarkError(f"{path} cannot be written: its folder does not exist.")
        _tidy(target.parent, mark)
        draft.touch()
        yield draft
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        _rename(draft, target)
    except PermissionError:
        raise ClassmarkError(f"{path} cannot be written: its folder is read-only.") from None
    except OSError as error:
        raise ClassmarkError(f"{path} cannot be written: {error.strerror or error}.") from None
    finally:
        with suppress(OSError):
            draft.unlink()


@contextmanager
def replacing_text(path: Output, encoding: str = "utf-8") -> Iterator[TextIO]:
    with replacing(path) as draft, draft.open("w", encoding=encoding, newline="") as file:
        yield file


def xml_text(text: str) -> str:
    """Safe as content and inside double quotes."""
    text = NOT_IN_XML.sub(" ", text).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return text.replace('"', "&quot;").replace("\r", "&#13;")
