"""The lines of an article or book as running text: no running heads, broken hyphens or reference list."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from classmark.domain.items import Document
from classmark.formats.source import tidy

# So many lines at the top and at the foot of a page may be no part of its text.
_MARGIN = 3
_REFERENCES = re.compile(
    r"(?i)(?:[\dIVX]+\.? ?)?(?:references?(?: and notes| cited| list)?|bibliography"
    r"|(?:literature|works) cited|literatur(?:verzeichnis)?|r e f e r e n c e s):?"
)
# Some journals print no heading above the list.
_FIRST_REFERENCE = re.compile(r"\[?1[.\]]? +(?:[A-Z][\w'’-]+,? [A-Z][A-Z.]*[,. ]|[A-Z]\. )")
_CITES = re.compile(r"\b(?:19|20)\d\d[a-z]?\b|doi|https?:|et al")
_AFTER_REFERENCES = re.compile(r"(?i)(?:appendix|annex|chapter \d|supplementary \w+$|glossary$)")
# No reference goes on for longer without a year or an address.
_LONGEST_REFERENCE = 400
# The dots that lead to a page number in a table of contents or an index.
_LEADER = re.compile(r"(?:\. ?){6}")
_WORD = re.compile(r"[^\W\d]+(?:-[^\W\d]+)*")


class Line(NamedTuple):
    # From 0.
    page: int
    text: str
    ends_paragraph: bool = False


def _margins(page: Sequence[str]) -> set[str]:
    return {*page[:_MARGIN], *page[-_MARGIN:]}


def first_page_number(pages: Sequence[Sequence[str]]) -> int:
    """The number printed on the first page, told by a number that rises from page to page."""
    starts = Counter(
        start
        for at, page in enumerate(pages)
        for start in {int(n) - at for line in _margins(page) for n in re.findall(r"\b[0-9]{1,5}\b", line)}
    )
    start, times = next(iter(starts.most_common(1)), (1, 0))
    return start if times >= max(2, len(pages) / 2) else 1


def printed_lines(pages: Sequence[Sequence[str]], first_page: int) -> list[Line]:
    """Without running heads and page numbers. A short line ends its paragraph, and so does a heading."""

    def shape(line: str) -> str:
        return re.sub(r"[\d\s]+", "", line.casefold())

    in_margins = Counter(found for page in pages for found in set(map(shape, _margins(page))))
    anywhere = Counter(found for page in pages for found in set(map(shape, page)))
    kept = []
    for at, page in enumerate(pages):
        margins, number = _margins(page), str(first_page + at)
        for line in page:
            repeats = line in margins and in_margins[shape(line)] >= (2 if len(pages) < 6 else 3)
            numbered = line in (page[0], page[-1]) and number in (line.split()[0], line.split()[-1])
            # A publisher's stamp may be drawn at any point between the lines.
            stamped = len(line) > 20 and anywhere[shape(line)] >= max(3, 0.8 * len(pages))
            if not (repeats or numbered or stamped or _LEADER.search(line)):
                kept.append((at, line))
    widths = sorted(len(line) for _, line in kept)
    return [
        Line(at, line, len(line) < 0.75 * widths[len(kept) * 2 // 3] and not following[:1].islower())
        for (at, line), (_, following) in zip(kept, [*kept[1:], (0, "")], strict=False)
    ]


def _end_of_references(lines: Sequence[Line], start: int) -> tuple[int, int]:
    """The line after the list that starts here, and how many of its lines cite something."""
    end, cited, since = start + 1, 0, 0
    for at in range(start + 1, len(lines)):
        text = lines[at].text
        since += len(text)
        if _AFTER_REFERENCES.match(text):
            break
        if _CITES.search(text):
            end, cited, since = at + 1, cited + 1, 0
        elif since > _LONGEST_REFERENCE:
            break
        elif at == end and not lines[at - 1].ends_paragraph:
            end += 1
    return end, cited


def _without_references(lines: Sequence[Line]) -> Iterator[Line]:
    end = 0
    for at, line in enumerate(lines):
        headed = _REFERENCES.fullmatch(line.text)
        if at >= end and (headed or _FIRST_REFERENCE.match(line.text)):
            stop, cited = _end_of_references(lines, at)
            end = stop if cited >= (1 if headed else 5) else end
        if at >= end:
            yield line


def _joint(before: str, after: str, words: Counter[str]) -> str:
    """What a hyphen at a line's end becomes. The text's own spellings tell `long-term` from `cardio-logy`."""
    left, right = re.split(r"[^\w]", before)[-1], re.split(r"[^\w]", after)[0]
    if right in ("and", "or", "to"):
        return "- "
    if len(left) < 2 or not left[-1].islower() or not right[:1].islower():
        return "-"
    left = left.lower()
    if words[left + right] or words[f"{left}-{right}"]:
        return "-" * (words[f"{left}-{right}"] > words[left + right])
    # Each half has been counted once at this very place.
    return "-" * (min(len(left), len(right)) > 2 and words[left] > 1 and words[right] > 1)


def document_of(identifier: str, title: str, lines: Sequence[Line], first_page: int) -> Document:
    kept = list(_without_references(lines))
    words = Counter(_WORD.findall(" ".join(line.text for line in kept).lower()))
    title, parts, starts = tidy(title), [], [0]
    length = len(title) + bool(title)
    for line, following in zip(kept, [*kept[1:], None], strict=False):
        starts += [length] * (line.page + 1 - len(starts))
        if following is None:
            text = line.text
        elif line.text.endswith("-") and line.text[-2:-1].isalnum():
            text = line.text[:-1] + _joint(line.text[:-1], following.text, words)
        else:
            text = line.text + ("\n\n" if line.ends_paragraph else " ")
        parts.append(text)
        length += len(text)
    # One page may be all there is, or all that a word processor has recorded.
    pages = tuple(starts) if len(starts) > 1 or first_page != 1 else ()
    return Document(identifier, title, text="".join(parts), page_starts=pages, first_page=first_page)
