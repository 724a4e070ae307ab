"""Headings for real catalogue records whose MeSH is hidden: is the primary heading among the first five?

    python tests/benchmarks/headings.py [FOLDER] [--timed]

MeSH must be installed. Each record is judged with no case at all, and with the other four fifths of the
records as cases; editions of one work stay together. With --timed, it also gives the time in which the
review screen has a record's headings and its class.
"""

import argparse
import statistics
import tempfile
import time
import zlib
from collections import Counter
from dataclasses import replace
from pathlib import Path

from classmark.casebase import items, standings
from classmark.documents.works import work_key
from classmark.domain.cases import Case
from classmark.domain.errors import ClassmarkError
from classmark.domain.headings import HEADINGS
from classmark.domain.progress import silent
from classmark.domain.subjects import without_headings
from classmark.workflows.importing import import_files
from classmark.workflows.review.heading_options import heading_list
from classmark.workflows.review.reviewing import sheet
from classmark.workflows.workspace import opened
from classmark.workflows.workspace.methods import method_for

CATALOGUE = Path(__file__).resolve().parents[3] / "shared/data/formats/catalogue"
FOLDS = 5


def load(workspace, folder):
    for path in sorted(folder.iterdir()):
        if path.suffix in (".xml", ".mrc", ".mrk", ".dat", ".txt"):
            try:
                import_files(workspace, [path], "nlm")
            except ClassmarkError as error:
                print(f"left out: {error}")
    return standings.cases(workspace.base, HEADINGS)


def ranks(workspace, known, asked, hide):
    """For each record asked, where its primary heading comes; None if not among the first 25."""
    scheme = workspace.scheme(HEADINGS)
    cases = [Case(hide(case.item), case.classes) for case in known]
    engine = method_for(scheme, "best")(workspace.base, scheme, cases, silent)
    found = []
    for case, advice in zip(asked, engine.suggest([hide(case.item) for case in asked], 25), strict=True):
        suggested = [suggestion.class_id for suggestion in advice.suggestions]
        found.append(suggested.index(case.classes[0]) + 1 if case.classes[0] in suggested else None)
    return found


def bare(document):
    """As a book in the hand: another library's subjects and numbers often say what its MeSH does."""
    return replace(without_headings(document), subjects=(), notations=(), supplied_call_number="", places=())


def report(name, found):
    first, five = (sum(bool(rank and rank <= top) for rank in found) for top in (1, 5))
    print(
        f"{name}: first {first / len(found):.1%}, among five {five / len(found):.1%} ({five} of {len(found)})"
    )


def timed(workspace, cases):
    times = []
    for document in items.documents(workspace.base, [case.item.id for case in cases[:101]]).values():
        start = time.perf_counter()
        sheet(workspace, "nlm", document.id)
        heading_list(workspace, document)
        times.append(1000 * (time.perf_counter() - start))
    # The first fits the engines.
    usual, worst = statistics.median(times[1:]), max(times[1:])
    print(f"headings and class together: median {usual:.0f} ms, worst {worst:.0f} ms")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=CATALOGUE)
    parser.add_argument("--timed", action="store_true")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, opened(Path(scratch, "h.classmark"), True) as workspace:
        cases = load(workspace, args.folder)
        if not cases:
            raise SystemExit("No record has a heading of the installed MeSH; is MeSH installed?")
        marked = sum(any(heading.primary for heading in case.item.headings) for case in cases)
        print(
            f"{len(cases)} records with MeSH; {marked} mark a primary heading, and the others' first is taken"
        )
        # Most of the records come from one search, on cells, which flatters any method that has cases.
        commonest = [c for c, _ in Counter(case.classes[0] for case in cases).most_common(5)]
        places = {descriptor: rank for rank, descriptor in enumerate(commonest, 1)}
        report("always the five commonest", [places.get(case.classes[0]) for case in cases])
        fold = {case.item.id: zlib.crc32(work_key(case.item).encode()) % FOLDS for case in cases}
        for name, hide in (("MeSH hidden", without_headings), ("all subjects and numbers hidden", bare)):
            report(f"{name}, no case", ranks(workspace, [], cases, hide))
            found = []
            for held in range(FOLDS):
                known = [case for case in cases if fold[case.item.id] != held]
                found += ranks(workspace, known, [case for case in cases if fold[case.item.id] == held], hide)
            report(f"{name}, the others as cases", found)
        if args.timed:
            timed(workspace, cases)


if __name__ == "__main__":
    main()
