"""Text with no markup: abstracts in a file or a folder of files, or a bare list of terms."""

import re
from collections.abc import Callable, Iterator
from itertools import chain, islice
from pathlib import Path

from classmark.domain.errors import ClassmarkError
from classmark.domain.items import Document, Term
from classmark.domain.reading import Entry, Reading, ReadOptions, Skipped
from classmark.domain.scheme import Kind
from classmark.formats import annif, limits, standoff
from classmark.formats.columns import key
from classmark.formats.records import blank, blocks
from classmark.formats.source import Source, tidy
from classmark.formats.values import isbns_in

_LONGEST_TITLE = 300
_LONGEST_WRAPPED_LINE = 120
_FOLDER = "folder"
_ISBN_LINE = re.compile(r"(?i)(?:isbn:?)?\s*(?:(?:97[89][- ]?)?(?:\d[- ]?){9}[\dX])?\s*")
_BULLET = re.compile(r"^\s*(?:[-*•–]|\d{1,5}[.)])\s+")


def _heads(line: str, lines: list[str]) -> bool:
    """Whether the line can be the title of the text in `lines`."""
    return len(line) <= _LONGEST_TITLE and 1.2 * len(line) < sum(map(len, lines))


def _document(lines: list[str], identifier: str = "") -> Document:
    """The first line is the title unless it runs on into the second."""
    first, *rest = lines
    widest = max(map(len, lines))
    wrapped = widest <= _LONGEST_WRAPPED_LINE and len(first) > 0.8 * widest and not first.endswith(".")
    runs_on = bool(rest) and bool(rest[0].strip()) and (wrapped or rest[0].lstrip()[:1].islower())
    if runs_on or not _heads(first, rest):
        return Document(identifier, text=tidy(" ".join(lines)))
    return Document(identifier, tidy(first), text=tidy(" ".join(rest)))


def _abstracts(source: Source) -> Iterator[list[str]]:
    """Blank lines part abstracts; without any, each long line is one. A title stays with its text."""
    lines = source.opening.strip().split("\n")
    by_line = all(map(str.strip, lines)) and sum(map(len, lines)) > _LONGEST_WRAPPED_LINE * len(lines)
    title = ""
    for block in blocks(source, (lambda line: True) if by_line else blank):
        if title and _heads(title, block):
            yield [title, "", *block]
            title = ""
            continue
        if title:
            yield [title]
        title = block[0] if len(block) == 1 and len(block[0]) <= _LONGEST_TITLE else ""
        if not title:
            yield block
    if title:
        yield [title]


def _is_term_list(source: Source) -> bool:
    lines = [line.split() for line in source.opening.split("\n") if line.strip()]
    termlike = sum(len(words) <= 6 and not words[-1].endswith((".", ",", ";")) for words in lines)
    return len(lines) > 1 and termlike >= 0.8 * len(lines)


def is_isbn_list(source: Source) -> bool:
    lines = [line for line in source.opening.split("\n") if line.strip()]
    return bool(lines) and sum(map(bool, map(_ISBN_LINE.fullmatch, lines))) > 0.8 * len(lines)


def read_isbns(source: Source, options: ReadOptions) -> Reading:
    entries = (
        Entry(number, Document(isbns=isbns))
        if (isbns := isbns_in([line]))
        else Skipped(number, f"“{tidy(line)[:40]}” is no ISBN.")
        for number, line in enumerate(source.lines(), 1)
        if line.strip() and key(line) != "isbn"
    )
    return Reading("list of ISBNs", entries)


def read(source: Source, options: ReadOptions) -> Reading:
    if _is_term_list(source):
        lines = enumerate(source.lines(), 1)
        terms = (Entry(number, Term(tidy(_BULLET.sub("", line)))) for number, line in lines if line.strip())
        return Reading("list of terms", terms, Kind.TERMS, notes=["Each line was taken as one term."])

    def entries() -> Iterator[Entry | Skipped]:
        abstracts = _abstracts(source)
        first = list(islice(abstracts, 2))
        identifier = source.name.partition(".")[0] if len(first) == 1 else ""
        for position, lines in enumerate(chain(first, abstracts), 1):
            yield Entry(position, _document(lines, identifier))

    return Reading("plain text", entries())


def read_folder(folder: Path, options: ReadOptions, check: Callable[[Source], None]) -> Reading:
    """A document for each .txt file. `check` refuses a file that is no plain text."""
    if options.class_field not in ("", _FOLDER):
        raise ClassmarkError(
            f"Text files have no field “{options.class_field}”; their class can be “folder”."
        )
    files = sorted(path for path in folder.rglob("*") if path.is_file() and not path.name.startswith("."))
    texts = [path for path in files if re.search(r"\.txt(\.gz)?$", path.name, re.IGNORECASE)]
    if not texts:
        raise ClassmarkError(f"The folder {folder.name} holds no .txt files.")
    subject_files = {path.with_suffix(""): path for path in files if path.suffix in (".key", ".tsv")}
    annotations = {path.with_suffix(""): path for path in files if path.suffix == ".ann"}

    def entry(position: int, path: Path) -> list[Entry | Skipped]:
        stem = re.sub(r"\.txt(\.gz)?$", "", path.relative_to(folder).as_posix(), flags=re.IGNORECASE)
        source = Source(path)
        if (marked := annotations.get(folder / stem)) and marked.stat().st_size:
            return standoff.brat(position, stem, source, marked)
        if not options.plain:
            check(source)
        with source.text() as stream:
            text = stream.read(limits.FIELD + 1).lstrip("\ufeff")
        if len(text) > limits.FIELD:
            raise ClassmarkError(f"{path.name} is over the limit of {limits.FIELD:,} characters.")
        classes = annif.subjects(Source(beside)) if (beside := subject_files.get(folder / stem)) else ()
        if options.class_field == _FOLDER:
            classes = (path.parent.name,) if path.parent != folder else ()
        return [Entry(position, _document(text.strip().split("\n"), stem), classes)]

    def entries() -> Iterator[Entry | Skipped]:
        for position, path in enumerate(texts, 1):
            try:
                yield from entry(position, path)
            except ClassmarkError as error:
                yield Skipped(position, str(error))

    passed = len(files) - len(texts) - len(subject_files) - len(annotations)
    return Reading(
        "brat" if annotations else "text folder",
        entries(),
        Kind.TERMS if annotations else Kind.DOCUMENTS,
        class_field=options.class_field,
        class_fields=(_FOLDER,),
        notes=[f"Files not named .txt were passed over: {passed:,}."] if passed else [],
    )
