"""The UMLS release files: MRCONSO with MRSTY beside it, and the Semantic Network's SRDEF and SRSTR."""

import csv
import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from classmark.domain.errors import ClassmarkError
from classmark.domain.places import resource
from classmark.domain.reading import Reading, ReadOptions, Skipped
from classmark.domain.scheme import Kind, SchemeClass
from classmark.formats.concepts import Concept, classes_among, term_entries
from classmark.formats.source import Source, tidy

_MRCONSO = re.compile(r"C\d{7}\|[A-Z]{3}\|")
_MRSTY = re.compile(r"C\d{7}\|T\d{3}\|")
_SRDEF = re.compile(r"(?:STY|RL)\|T\d{3}\|")
_SRSTR = re.compile(r"(?:[^|\n]+\|[^|\n]+\|[^|\n]*\|(?:D|B|DNI)\|\n){2}")
_CUI, _LANGUAGE, _STATUS, _STRING_TYPE, _PREFERRED, _SOURCE, _STRING, _SUPPRESS = 0, 1, 2, 4, 6, 11, 14, 16


def is_concepts(source: Source) -> bool:
    return _MRCONSO.match(source.opening) is not None


def is_types(source: Source) -> bool:
    return any(pattern.match(source.opening) for pattern in (_MRSTY, _SRDEF, _SRSTR))


def _beside(source: Source, name: str) -> Source | None:
    folder = source.path.resolve().parent
    # A release keeps the Semantic Network in NET, beside META.
    places: list[Path] = [
        place / file for place in (folder, folder.parent / "NET") for file in (name, f"{name}.gz")
    ]
    return next((Source(path) for path in places if path.is_file()), None)


def _rows(source: Source, width: int) -> Iterator[list[str]]:
    return (row for line in source.lines() if len(row := line.rstrip("\n").split("|")) >= width)


def _shipped_types() -> list[SchemeClass]:
    with resource("schemes", "umls.csv").open(encoding="utf-8-sig", newline="") as file:
        return [SchemeClass(row["id"], row["label"], row["parent"]) for row in csv.DictReader(file)]


def read_types(source: Source) -> list[SchemeClass]:
    if _SRDEF.match(source.opening):
        rows = [row for row in _rows(source, 5) if row[0] == "STY"]
        ids = {row[3]: row[1] for row in rows}
        # Tree numbers run A, A1, A1.1.
        return [
            SchemeClass(row[1], row[2], ids.get(row[3].rpartition(".")[0] or row[3][:-1], ""), row[4])
            for row in rows
        ]
    shipped = _shipped_types()
    if _MRSTY.match(source.opening):
        used = {row[1]: row[3] for row in _rows(source, 4)}
        known = {entry.id for entry in shipped}
        return shipped + [SchemeClass(tui, name) for tui, name in used.items() if tui not in known]
    # SRSTR names types without their ids; relations are named in lower case.
    ids = {entry.label: entry.id for entry in shipped}
    links = [row for row in _rows(source, 3) if row[1] == "isa" and row[0][:1].isupper()]
    return classes_among(
        [Concept(0, ids.get(row[0], row[0]), [("", row[0])], (ids.get(row[2], row[2]),)) for row in links]
    )


def types_as_reading(source: Source, options: ReadOptions) -> Reading:
    note = f"{source.name} gives semantic types only; the terms are in MRCONSO.RRF."
    classes = tuple(read_types(source))
    return Reading("UMLS semantic types", iter(()), Kind.TERMS, scheme_classes=classes, notes=[note])


def _by_concept(source: Source) -> Iterator[tuple[str, list[tuple[int, list[str]]]]]:
    """Numbered rows by CUI; a damaged row comes with the concept above. Both files are sorted."""
    last = ""

    def concept(row: tuple[int, list[str]]) -> str:
        nonlocal last
        cui = row[1][_CUI]
        if len(cui) == 8 and cui[0] == "C" and cui[1:].isdigit():
            if cui < last:
                raise ClassmarkError(
                    f"{source.name} is not sorted by CUI, as a release is: see line {row[0]}."
                )
            last = cui
        return last

    rows = ((number, line.split("|")) for number, line in enumerate(source.lines(), 1) if line.strip())
    return ((cui, list(group)) for cui, group in groupby(rows, concept))


def _wanted_types(names: tuple[str, ...], types: list[SchemeClass]) -> set[str]:
    """The types named by id or label, and all below them."""
    ids = {key.casefold(): entry.id for entry in types for key in (entry.id, entry.label)}
    for name in names:
        if name.casefold() not in ids:
            raise ClassmarkError(f"“{name}” is no semantic type; name one such as T047 or “Chemical”.")
    wanted = {ids[name.casefold()] for name in names}
    while below := {entry.id for entry in types if entry.parent in wanted} - wanted:
        wanted |= below
    return wanted


def _concepts(
    source: Source, mrsty: Source | None, sources: set[str], types: set[str], notes: list[str]
) -> Iterator[Concept | Skipped]:
    typed = _by_concept(mrsty) if mrsty else iter(())
    ahead = next(typed, None)
    filtered = 0
    for cui, rows in _by_concept(source):
        while ahead and ahead[0] < cui:
            ahead = next(typed, None)
        tuis = [row[1] for _, row in ahead[1] if len(row) > 3] if ahead and ahead[0] == cui else []
        atoms = []
        for number, row in rows:
            if len(row) <= _SUPPRESS or row[_CUI] != cui:
                yield Skipped(number, "The line is not a row of MRCONSO.")
            elif row[_SUPPRESS] in ("N", "") and (not sources or row[_SOURCE].upper() in sources):
                atoms.append(row)
        if not atoms or (types and types.isdisjoint(tuis)):
            filtered += 1
            continue
        atoms.sort(key=lambda row: (row[_STATUS] != "P", row[_STRING_TYPE] != "PF", row[_PREFERRED] != "Y"))
        labels = [(row[_LANGUAGE], tidy(row[_STRING])) for row in atoms]
        yield Concept(rows[0][0], cui, labels, classes=tuple(dict.fromkeys(tuis)))
    if filtered:
        notes.append(f"Concepts that are suppressed or of other sources or types: {filtered:,}.")


def read(source: Source, options: ReadOptions) -> Reading:
    mrsty, srdef = _beside(source, "MRSTY.RRF"), _beside(source, "SRDEF")
    if mrsty is None and options.types:
        raise ClassmarkError(f"To filter by type, MRSTY.RRF must lie beside {source.name}.")
    notes = [] if mrsty else [f"There is no MRSTY.RRF beside {source.name}, so its terms have no classes."]
    types = read_types(srdef) if srdef else _shipped_types()
    sources = {name.upper() for name in options.sources}
    concepts = _concepts(source, mrsty, sources, _wanted_types(options.types, types), notes)
    entries = term_entries(concepts, options, notes)
    return Reading("UMLS", entries, Kind.TERMS, scheme_classes=tuple(types), notes=notes)
