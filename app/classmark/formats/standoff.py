"""Annotations that point into a text by offsets, as brat and BioC keep them."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from classmark.domain.cases import Origin
from classmark.domain.errors import ClassmarkError
from classmark.domain.items import Document
from classmark.domain.reading import Entry, Reading, ReadOptions, Skipped, Span
from classmark.domain.scheme import Kind
from classmark.formats import xml_records
from classmark.formats.records import BadRecordError
from classmark.formats.source import Source, tidy

# One space for one character, so that offsets stand.
ONE_LINE = str.maketrans("\t\n\r\v\f\x85\u2028\u2029", " " * 8)
_ABSENT = ("", "-")
_BRAT = re.compile(r"^(T\w+)\t(\S+) (\d{1,9}) (?:\d+;\d+ )*(\d{1,9})\t(.*)", re.MULTILINE)
_BRAT_LINK = re.compile(r"^N\w+\t\S+ (T\w+) (\S+)", re.MULTILINE)


class Annotation(NamedTuple):
    position: int
    start: int
    end: int
    mention: str
    # Separated by commas.
    classes: str = ""
    concept: str = ""
    remark: str = ""


def annotated(
    position: int, document: Document, annotations: Iterable[Annotation], shift: int = 0
) -> list[Entry | Skipped]:
    """The document with its spans, and each annotation that misses its text. The body starts at `shift`."""
    body = document.body.translate(ONE_LINE)
    spans: dict[tuple[int, int], Span] = {}
    skipped = []
    for line, first, last, mention, kinds, concept, remark in annotations:
        start, end = first - shift, last - shift
        found = body[max(start, 0) : end]
        if not 0 <= start < end <= len(body) or found != mention.translate(ONE_LINE):
            reason = f"The offsets {first}-{last} point at “{found[:60]}”, not at “{mention[:60]}”."
            skipped.append(Skipped(line, reason))
            continue
        classes = [name for part in kinds.split(",") if (name := tidy(part)) not in _ABSENT]
        concept = "" if concept.strip() in (*_ABSENT, "-1") else concept.strip()
        if earlier := spans.get((start, end)):
            classes, concept = [*earlier.classes, *classes], earlier.concept or concept
        spans[start, end] = Span(
            start, end, tuple(dict.fromkeys(classes)), concept, remark == Origin.UNREVIEWED
        )
    if not body.strip():
        return [Skipped(position, "The document has neither title nor text."), *skipped]
    return [Entry(position, document, spans=tuple(spans.values())), *skipped]


def is_brat(source: Source) -> bool:
    return _BRAT.search(source.opening) is not None


def brat(position: int, identifier: str, text: Source, annotations: Path) -> list[Entry | Skipped]:
    written = "".join(Source(annotations).lines())
    links = dict(_BRAT_LINK.findall(written))
    found = [
        Annotation(position, int(start), int(end), mention, kind, links.get(name, ""))
        for name, kind, start, end, mention in _BRAT.findall(written)
    ]
    body = text.whole().decode(text.encoding, "replace")
    # A copy made on Windows may have gained its carriage returns after it was annotated.
    bodies = (body.rstrip().replace("\r", " "), body.rstrip().replace("\r\n", "\n"))
    return min((annotated(position, Document(identifier, text=body), found) for body in bodies), key=len)


def read_brat(source: Source, options: ReadOptions) -> Reading:
    text = source.path.with_suffix(".txt")
    if text == source.path or not text.is_file():
        raise ClassmarkError(
            f"{source.name} holds brat's annotations, but not their text. Put {text.name} beside it."
        )
    return Reading("brat", iter(brat(1, text.stem, Source(text), source.path)), Kind.TERMS)


def is_bioc(source: Source) -> bool:
    return all(xml_records.has_element(source, name) for name in ("document", "passage", "offset"))


def _bioc(position: int, fragment: str) -> list[Entry | Skipped]:
    root = xml_records.parse(fragment)
    # Each text with its offset in the file and its start in the body.
    pieces: list[tuple[int, int, str]] = []
    body = title = ""
    for part in root.iter():
        if part.tag in ("passage", "sentence") and (text := part.findtext("text")):
            if not body and part.findtext("infon[@key='type']") in ("title", "front"):
                title = text
            pieces.append((int(part.findtext("offset", "0")), len(body), text))
            body += text + " "
    found = []
    for annotation in root.iter("annotation"):
        infons = {infon.get("key", "").lower(): infon.text or "" for infon in annotation.iterfind("infon")}
        offset = min(int(place.get("offset", "")) for place in annotation.iterfind("location"))
        opens, start, text = max((piece for piece in pieces if piece[0] <= offset), default=(0, 0, ""))
        mention, inside = annotation.findtext("text", ""), offset - opens
        if not text.startswith(mention, inside):
            # BioC's standard counts bytes, and PubTator characters.
            inside = len(text.encode()[:inside].decode(errors="ignore"))
        concept = infons.get("identifier") or infons.get("mesh", "")
        span = start + inside, start + inside + len(mention)
        found.append(Annotation(position, *span, mention, infons.get("type", ""), concept))
    text = body[len(title) + bool(title) : -1]
    return annotated(position, Document(tidy(root.findtext("id", "")), title, text=text), found)


def read_bioc(source: Source, options: ReadOptions) -> Reading:
    def entries() -> Iterator[Entry | Skipped]:
        for position, fragment in enumerate(xml_records.fragments(source, "document", "passage"), 1):
            try:
                yield from _bioc(position, fragment)
            except BadRecordError as error:
                yield Skipped(position, str(error))
            except ValueError:
                yield Skipped(position, "An offset in the document is missing or no number.")

    return Reading("BioC", entries(), Kind.TERMS)
