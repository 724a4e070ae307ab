"""PubTator: a title line, an abstract line, and a line for each annotation."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from classmark.domain.cases import Origin
from classmark.domain.items import Document
from classmark.domain.reading import Entry, Reading, ReadOptions, Skipped, Span
from classmark.domain.scheme import Kind
from classmark.formats.source import Source
from classmark.formats.standoff import ONE_LINE, Annotation, annotated
from classmark.formats.writing import Output, replacing_text

_PASSAGE = re.compile(r"^([^|\t\n]+)\|([ta])\|(.*)", re.MULTILINE)
_OFFSET = re.compile(r"\d{1,9}")


def recognise(source: Source) -> bool:
    return _PASSAGE.search(source.opening[:2000]) is not None


@dataclass(slots=True)
class _Block:
    line: int
    id: str
    passages: dict[str, str] = field(default_factory=dict)
    annotations: list[Annotation] = field(default_factory=list)

    def entries(self) -> list[Entry | Skipped]:
        document = Document(self.id, self.passages.get("t", ""), text=self.passages.get("a", ""))
        # PubTator counts a space after the title even where the title is empty.
        shift = 0 if document.title or "t" not in self.passages else 1
        return annotated(self.line, document, self.annotations, shift)


def _entries(source: Source, notes: list[str]) -> Iterator[Entry | Skipped]:
    block = None
    relations = 0
    for number, line in enumerate(source.lines(), 1):
        if not line.strip():
            continue
        if passage := _PASSAGE.match(line):
            identifier, kind, text = passage[1].strip(), passage[2], passage[3]
            if block is None or identifier != block.id or kind in block.passages:
                if block:
                    yield from block.entries()
                block = _Block(number, identifier)
            block.passages[kind] = text
            continue
        cells = line.rstrip("\n").split("\t")
        if len(cells) < 4:
            yield Skipped(number, "The line is no title, abstract or annotation.")
        elif block is None or cells[0].strip() != block.id:
            yield Skipped(number, f"The annotation does not follow the text of document {cells[0][:40]}.")
        elif _OFFSET.fullmatch(cells[1]) and _OFFSET.fullmatch(cells[2]):
            block.annotations.append(Annotation(number, int(cells[1]), int(cells[2]), *cells[3:7]))
        elif cells[1][:1].isalpha() and not _OFFSET.fullmatch(cells[2]) and len(cells) <= 5:
            relations += 1
        else:
            yield Skipped(number, "The annotation's offsets are not numbers.")
    if block:
        yield from block.entries()
    if relations:
        notes.append(f"Lines that relate two concepts were passed over: {relations:,}.")


def read(source: Source, options: ReadOptions) -> Reading:
    notes: list[str] = []
    return Reading("PubTator", _entries(source, notes), Kind.TERMS, notes=notes)


def write_pubtator(path: Output, documents: Iterable[tuple[Document, Iterable[Span]]]) -> None:
    with replacing_text(path) as file:
        for document, spans in documents:
            identifier = document.public_id.translate(ONE_LINE).replace("|", "_")
            body = document.body.translate(ONE_LINE)
            shift = 0 if document.title else 1
            file.write(f"{identifier}|t|{document.title.translate(ONE_LINE)}\n")
            file.write(f"{identifier}|a|{document.text.translate(ONE_LINE)}\n")
            for span in spans:
                place = f"{span.start + shift}\t{span.end + shift}\t{body[span.start : span.end]}"
                labels = (
                    ",".join(span.classes) or "-",
                    span.concept or "-",
                    *[Origin.UNREVIEWED] * span.unreviewed,
                )
                file.write("\t".join([identifier, place, *(label.translate(ONE_LINE) for label in labels)]))
                file.write("\n")
            file.write("\n")
