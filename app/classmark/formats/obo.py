"""OBO ontologies."""

import re
from collections import defaultdict
from collections.abc import Iterator

from classmark.domain.reading import Skipped
from classmark.formats.concepts import Concept
from classmark.formats.records import blocks
from classmark.formats.source import Source, tidy

_QUOTED = re.compile(r'"((?:[^"\\]|\\.)*)"\s*(\w*)')
# A comment or the trailing modifiers.
_TRAILER = re.compile(r" (?:!.*|\{\w+=.*)")
_ESCAPE = re.compile(r"\\(.)")


def recognise(source: Source) -> bool:
    return re.search(r"\Aformat-version: |^\[Term\] *\nid: ", source.opening, re.MULTILINE) is not None


def _unescaped(text: str) -> str:
    return tidy(_ESCAPE.sub(lambda found: " " if found[1] in "ntW" else found[1], text))


def _concept(position: int, lines: list[str]) -> Concept | Skipped:
    values: defaultdict[str, list[str]] = defaultdict(list)
    for line in lines:
        tag, _, value = line.partition(":")
        value = value.strip()
        if quoted := _QUOTED.match(value) if tag != "name" else None:
            # A broader, narrower or merely related synonym names another concept.
            if quoted[2] not in ("BROAD", "NARROW", "RELATED"):
                values[tag].append(_unescaped(quoted[1]))
        elif value:
            values[tag].append(_unescaped(_TRAILER.sub("", value)))
    if not values["id"]:
        return Skipped(position, "The term has no id.")
    return Concept(
        position,
        values["id"][0],
        [("", text) for text in values["name"] + values["synonym"] + values["exact_synonym"]],
        tuple(values["is_a"]),
        definition=" ".join(values["def"]),
        cancelled="true" in values["is_obsolete"],
        successors=tuple(values["replaced_by"] or values["consider"]),
    )


def concepts(source: Source) -> Iterator[Concept | Skipped]:
    stanzas = blocks(source, lambda line: line.startswith("["))
    terms = (lines[1:] for lines in stanzas if lines[0].strip() == "[Term]")
    return (_concept(position, lines) for position, lines in enumerate(terms, 1))
