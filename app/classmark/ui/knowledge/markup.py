"""A document's text as HTML: concepts shaded by their weight, and what speaks for a class underlined."""

import re
from collections.abc import Collection, Sequence
from html import escape
from itertools import groupby

from PySide6.QtGui import QColor

from classmark.ui import theme
from classmark.ui.widgets import percent
from classmark.workflows.library.concepts import Topic

_LISTED = 20


def speaks(topic: Topic, cues: Collection[str]) -> bool:
    return not topic.counts_as.isdisjoint(cues)


def weight(topic: Topic) -> str:
    """Its relevance or, for MeSH, which has none, how often it is mentioned."""
    return f"×{len(topic.spans)}" if topic.relevance is None else percent(topic.relevance)


def marked_text(text: str, start: int, end: int, topics: Sequence[Topic], cues: Collection[str]) -> str:
    """`text[start:end]`, in which a topic links to its number."""
    owners, underlined = [-1] * len(text), [False] * len(text)
    for number, topic in enumerate(topics):
        speaking = speaks(topic, cues)
        for first, last in topic.spans if speaking or topic.prominent else ():
            owners[first:last] = [number] * (last - first)
            underlined[first:last] = [speaking] * (last - first)
    for cue in cues:
        if words := re.search("“(.+)”", cue):
            for found in re.finditer(rf"(?<!\w){re.escape(words[1])}s?(?!\w)", text, re.IGNORECASE):
                underlined[found.start() : found.end()] = [True] * len(found[0])
    parts = []
    for (owner, underline), run in groupby(zip(owners[start:end], underlined[start:end], strict=True)):
        length = sum(1 for _ in run)
        parts.append(_span(text[start : start + length], owner, topics, underline))
        start += length
    return "".join(parts)


def listing(topics: Sequence[Topic], cues: Collection[str], width: int | None = None) -> str:
    """The weightiest concepts with their weights; given a width in pixels, those that fit one line."""
    entries, room = [], width or 0
    for number, topic in enumerate(topics[:_LISTED]):
        room -= theme.metrics().horizontalAdvance(f"{topic.name} {weight(topic)}    ")
        if not topic.prominent or (width and room < 0):
            break
        name = _span(topic.name, number, topics, speaks(topic, cues))
        entries.append(f'<nobr>{name} <span class="small">{escape(weight(topic))}</span></nobr>')
    return " &nbsp; ".join(entries)


def _span(text: str, number: int, topics: Sequence[Topic], underlined: bool) -> str:
    html = escape(text).replace("\n", "<br>")
    style = f"color: {theme.colors().text}; text-decoration: {'underline' if underlined else 'none'}"
    if number < 0:
        return f'<span style="{style}">{html}</span>' if underlined else html
    topic = topics[number]
    shade = QColor(theme.colors().accent)
    # Beside Wikipedia's relevance, a count would make the commonest word look the weightiest.
    counted = min(len(topic.spans) - 1, 5) / 8 if topics[0].relevance is None else 0
    strength = topic.relevance or counted
    shade.setAlphaF(0.08 + 0.24 * strength)
    style += f"; background-color: {shade.name(QColor.NameFormat.HexArgb)}"
    return f'<a href="{number}" title="{escape(_tip(topic))}" style="{style}">{html}</a>'


def _tip(topic: Topic) -> str:
    summary = next((concept.summary for concept in topic.concepts if concept.summary), "")
    heading = f"<b>{escape(topic.name)}</b> {escape(weight(topic))}"
    return f"<p>{heading}<br>{escape(summary)}</p>" if summary else f"<p>{heading}</p>"
