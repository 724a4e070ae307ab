"""Citations written as a tag and a value on each line, in any of the dialects."""

import re
from collections import defaultdict
from collections.abc import Iterator

from classmark.domain.reading import Entry, Reading, ReadOptions
from classmark.formats import originals
from classmark.formats.citations import document_of
from classmark.formats.dialects import DIALECTS, RIS, Dialect
from classmark.formats.records import PROCESS, BadRecordError, blocks, each
from classmark.formats.source import NOT_TEXT, Source, tidy
from classmark.formats.values import heading, keywords, listed, primary_first

# The note that tells our keywords from the record's own when it comes back.
_OUR_NOTE = re.compile(rf"N1  - {PROCESS} classes( \(unreviewed\))?: (.*)")
# Where a record names its database; MEDLINE's keywords are MeSH headings.
_DATABASE_TAGS = ("DP", "DB", "%W", "%~")
_TYPESET = re.compile(r"^([A-Z][A-Z0-9]{1,3} {0,2})[–—‑−]", re.MULTILINE)
_MEDLINE = re.compile(r"(?i)\bNLM\b|MEDLINE|PubMed")


def _mended(text: str) -> str:
    """Mail and word processors change the spaces and the hyphen after a tag."""
    return (
        text
        if text.isascii() and "\x1b" not in text
        else _TYPESET.sub(r"\1-", NOT_TEXT.sub("", text).replace("\xa0", " "))
    )


def fields_of(lines: list[str], dialect: Dialect) -> dict[str, list[str]]:
    """Each tag's values. An untagged line continues the value above, or adds one under a listed tag."""
    found: defaultdict[str, list[list[str]]] = defaultdict(list)
    tag = ""
    for line in lines:
        if tagged := dialect.tag.match(line):
            tag = tagged[1].upper()
            found[tag].append([line[tagged.end() :]])
        elif line.startswith(("____", "-----")):
            tag = ""
        elif tag and tag in dialect.listed:
            found[tag].append([line])
        elif tag:
            found[tag][-1].append(line)
    return {tag: [text for parts in its if (text := tidy(" ".join(parts)))] for tag, its in found.items()}


def dialect_of(source: Source) -> Dialect | None:
    opening = _mended(source.opening)
    for dialect in DIALECTS:
        if start := dialect.start.search(opening[:8000]):
            # A list of terms may have a line that starts with `RT`, but hardly one with `T1` too.
            telling = {
                tag for role in ("title", "text") for tags in dialect.layout.roles[role] for tag in tags
            }
            if dialect is RIS or telling.intersection(
                fields_of(opening[start.start() :].split("\n"), dialect)
            ):
                return dialect
    return None


def without_ours(lines: list[str]) -> tuple[list[str], re.Match[str] | None]:
    note = next(filter(None, map(_OUR_NOTE.match, lines)), None)
    if note is None:
        return lines, None
    ours = {note.string, *(f"KW  - {name}" for name in note[2].strip().split(" | "))}
    return [line for line in lines if line not in ours], note


def _records(source: Source, dialect: Dialect) -> Iterator[list[str]]:
    """Not a file's heading, nor the numbers and links that stand between records."""
    ends = re.compile(rf"{dialect.end}(?: {{1,2}}-)?\s*$" if dialect.end else "(?!)").match
    for lines in blocks(source, dialect.start.match, ends, _mended):
        if dialect.start.match(lines[0]) or dialect.layout.places.intersection(fields_of(lines, dialect)):
            yield lines


def entry_of(position: int, lines: list[str], dialect: Dialect, class_tag: str) -> Entry:
    own_lines, note = without_ours(lines) if dialect is RIS else (lines, None)
    fields = fields_of(own_lines, dialect)
    classes = [name for value in fields.pop(class_tag, ()) for name in listed(value)]
    if class_tag == "MH":
        classes = [found.name for found in primary_first(map(heading, classes))]
    elif note and not class_tag:
        classes = note[2].strip().split(" | ")
    values = dialect.layout.values(lambda tag: fields.get(tag, ()))
    if dialect is not RIS and len(values["title"]) > 1:
        raise BadRecordError("Several records run together here; the first line of one is missing.")
    split = keywords if dialect.name == "Embase text" else listed
    values["subjects"] = [word for value in values["subjects"] for word in split(value)]
    values["mesh"] = [word for value in values["mesh"] for word in listed(value)]
    database = " ".join(value for tag in _DATABASE_TAGS for value in fields.get(tag, ()))
    starred = any("/*" in word or " [*" in word for word in values["subjects"])
    if not values["mesh"] and (starred or _MEDLINE.search(database)):
        values["mesh"] = values.pop("subjects")
    original = b""
    if dialect is RIS:
        original = originals.pack(originals.Syntax.RIS, "\n".join(lines).encode())
    else:
        others = [tag for tag in fields if tag not in dialect.layout.places]
        values["notes"] += [f"{tag}: {'; '.join(fields[tag])}" for tag in others if fields[tag]]
    cut = dialect.end and dialect.end not in fields
    repairs = (f"The record has no closing {dialect.end} line; it may be cut off.",) if cut else ()
    unreviewed = bool(note and note[1] and not class_tag)
    document = document_of(values, original=original)
    return Entry(position, document, tuple(dict.fromkeys(classes)), (), repairs, unreviewed)


def read(source: Source, options: ReadOptions) -> Reading:
    dialect, tag = dialect_of(source), options.class_field.strip().upper()
    assert dialect is not None
    entries = each(_records(source, dialect), lambda position, lines: entry_of(position, lines, dialect, tag))
    return Reading(dialect.name, entries, class_field=tag, class_fields=dialect.class_fields)
