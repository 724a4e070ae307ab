"""Files that are one document each: PDF and Word files, and the texts in a folder."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from classmark.domain.errors import ClassmarkError
from classmark.domain.reading import Entry, Reading, ReadOptions, Skipped
from classmark.domain.scheme import Kind
from classmark.formats import annif, limits, pdf, plain_text, standoff, word
from classmark.formats.source import Source

_FOLDER = "folder"
_EXTENSION = re.compile(r"\.(?:txt|pdf|docx)(?:\.gz)?$", re.IGNORECASE)


def is_full_text(source: Source) -> bool:
    return pdf.recognise(source) or word.recognise(source)


def _full_text(position: int, source: Source, identifier: str, classes: tuple[str, ...] = ()) -> Entry:
    document, warnings = (pdf if pdf.recognise(source) else word).document(source, identifier)
    return Entry(position, document, classes, warnings=warnings)


def read_full_text(source: Source, options: ReadOptions) -> Reading:
    entry = _full_text(1, source, _EXTENSION.sub("", source.name))
    return Reading("PDF" if pdf.recognise(source) else "Word document", iter([entry]))


def read_folder(folder: Path, options: ReadOptions, check: Callable[[Source], None]) -> Reading:
    """A document for each text in or below it. `check` refuses a .txt file that is no plain text."""
    if options.class_field not in ("", _FOLDER):
        raise ClassmarkError(
            f"Text files have no field “{options.class_field}”; their class can be “folder”."
        )
    # Word keeps a file that starts with ~$ beside each that is open.
    files = sorted(p for p in folder.rglob("*") if p.is_file() and not p.name.startswith((".", "~$")))
    texts = [path for path in files if _EXTENSION.search(path.name)]
    if not texts:
        raise ClassmarkError(f"The folder {folder.name} holds no .txt, .pdf or .docx files.")
    subject_files = {path.with_suffix(""): path for path in files if path.suffix in (".key", ".tsv")}
    annotations = {path.with_suffix(""): path for path in files if path.suffix == ".ann"}

    def read(position: int, path: Path) -> list[Entry | Skipped]:
        stem, source = _EXTENSION.sub("", path.relative_to(folder).as_posix()), Source(path)
        classes = annif.subjects(Source(beside)) if (beside := subject_files.get(folder / stem)) else ()
        if options.class_field == _FOLDER:
            classes = (path.parent.name,) if path.parent != folder else ()
        if is_full_text(source):
            return [_full_text(position, source, stem, classes)]
        if (marked := annotations.get(folder / stem)) and marked.stat().st_size:
            return standoff.brat(position, stem, source, marked)
        if not options.plain:
            check(source)
        with source.text() as stream:
            text = stream.read(limits.FIELD + 1).lstrip("\ufeff")
        if len(text) > limits.FIELD:
            raise ClassmarkError(f"{path.name} is over the limit of {limits.FIELD:,} characters.")
        return [Entry(position, plain_text.document_of(text.strip().split("\n"), stem), classes)]

    def entries() -> Iterator[Entry | Skipped]:
        for position, path in enumerate(texts, 1):
            try:
                yield from read(position, path)
            except ClassmarkError as error:
                yield Skipped(position, str(error))

    passed = len(files) - len(texts) - len(subject_files) - len(annotations)
    return Reading(
        "brat" if annotations else "text folder",
        entries(),
        Kind.TERMS if annotations else Kind.DOCUMENTS,
        class_field=options.class_field,
        class_fields=(_FOLDER,),
        notes=[f"Files not named .txt, .pdf or .docx were passed over: {passed:,}."] if passed else [],
    )
