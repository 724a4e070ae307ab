"""The one guard for every file that a user names as an output. It judges by the file that is there."""

from contextlib import suppress
from pathlib import Path

from classmark.casebase import files
from classmark.casebase.layout import APPLICATION_ID
from classmark.casebase.store import CaseBase
from classmark.domain.errors import ClassmarkError
from classmark.formats.records import PROCESS
from classmark.formats.writing import Output

_CASE_BASE_SUFFIXES = (".classmark", ".classmark-journal")
_MARC_SUFFIXES = (".mrc", ".marc", ".mrk", ".xml", ".marcxml")
# What the import of a folder reads.
_TEXT_SUFFIXES = (".txt", ".tsv", ".key", ".pdf", ".docx")
_HEAD = 200_000


def checked(base: CaseBase, path: Path, includes: str = "") -> Output:
    """Refuse a case-base, an input, or a batch that is marked as sent.

    `includes` names the kind of batch that the new file holds in full, and so may take the place of.
    """
    if not path.is_file():
        return Output(path)
    try:
        with path.open("rb") as opened:
            head = opened.read(_HEAD)
        fingerprint = files.fingerprint(path)
    except OSError:
        raise ClassmarkError(
            f"{path.name} cannot be read, so it is not replaced; if another program has it open, close it."
        ) from None
    suffix = path.resolve().suffix.lower()
    if head[68:72] == APPLICATION_ID.to_bytes(4) or (head and suffix in _CASE_BASE_SUFFIXES):
        raise ClassmarkError(f"{path.name} is a case-base, which is never replaced; choose another name.")
    known = files.known(base)
    if any(not entry.batch and _is_input(entry, path, fingerprint) for entry in known):
        raise ClassmarkError(f"{path.name} is an input of this case-base; choose another name.")
    batches = {entry.batch for entry in known if entry.batch and entry.fingerprint == fingerprint}
    # The 883 gives away a batch that another case-base wrote, or one that was touched up since.
    by_content = suffix in _MARC_SUFFIXES and f"{PROCESS}: ".encode() in head
    if (batches or by_content) and includes not in batches:
        raise ClassmarkError(
            f"{path.name} holds an earlier batch that is marked as sent and will not be written again;"
            " choose another name, or delete it once it has been used."
        )
    return Output(path)


def _is_input(entry: files.Known, path: Path, fingerprint: str) -> bool:
    with suppress(OSError):
        if entry.path.is_dir():
            inside = any(entry.path.samefile(folder) for folder in path.resolve().parents)
            return inside and path.suffix.lower() in _TEXT_SUFFIXES
        if entry.path.samefile(path):
            return True
        # A mere copy can go while the input itself is still there.
        return entry.fingerprint == fingerprint != files.fingerprint(entry.path)
    # It has been moved, and perhaps renamed or edited.
    return entry.fingerprint == fingerprint or entry.name.casefold() == path.name.casefold()
