"""Train the prior of the term ranker, resources/terms/ranker.npz. MeSH must be installed.

    python training/term_ranker.py ../shared/data/sets

It learns from GENIA (corpus annotations (c) GENIA Project, CC BY 3.0) and MedMentions (Mohan and Li 2019,
CC0), from the labelled parts alone. Each is cut down to a few sizes and to bare term lists, with and without
MeSH, so that the prior suits a new case-base.
"""

import random
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from classmark.casebase import standings, termbase
from classmark.domain.cases import Case
from classmark.domain.items import Occurrence, Term
from classmark.domain.places import resource
from classmark.domain.progress import silent
from classmark.domain.scheme import Scheme
from classmark.engine.ranker import Ranker, Trials
from classmark.knowledge.mesh import open_mesh
from classmark.terms.best.engine import PRIOR, TermEngine
from classmark.terms.variants import term_of
from classmark.workflows.importing import import_files
from classmark.workflows.workspace import opened
from classmark.workflows.workspace.schemes import load_scheme

# Abstracts and listed terms in a cut, and how many cuts of that size are pooled.
ABSTRACTS = ((1, 24), (6, 8), (40, 2), (400, 2))
TERMS = ((12, 40), (100, 10), (1500, 2))

Labelled = tuple[Scheme, list[Case], list[Occurrence]]


def labelled(folder: Path) -> Labelled:
    with tempfile.TemporaryDirectory() as scratch, opened(Path(scratch, "set.classmark"), True) as workspace:
        load_scheme(workspace, "set", folder / "classes.csv")
        import_files(workspace, [folder / "corpus.pubtator"])
        return (
            workspace.scheme(),
            standings.cases(workspace.base, "set"),
            termbase.occurrences(workspace.base),
        )


def cuts(
    cases: list[Case], occurrences: list[Occurrence]
) -> Iterator[list[tuple[list[Case], list[Occurrence]]]]:
    chance = random.Random(0)
    by_id = {case.item.id: case for case in cases}
    documents = sorted({occurrence.document.id for occurrence in occurrences})
    for size, count in ABSTRACTS:
        chosen = [set(chance.sample(documents, size)) for _ in range(count)]
        parts = [[o for o in occurrences if o.document.id in ids] for ids in chosen]
        yield [([by_id[o.id] for o in part if o.id in by_id], part) for part in parts]
    listed = list(
        {term_of(c.item): Case(Term(c.item.name, id=term_of(c.item)), c.classes) for c in cases}.values()
    )
    for size, count in TERMS:
        lists = [chance.sample(listed, size) for _ in range(count)]
        yield [(terms, []) for terms in lists]
        # A term list with abstracts: the terms' occurrences lend them contexts.
        ids = [{case.item.id for case in terms} for terms in lists]
        yield [
            (terms, [o for o in occurrences if o.term in own]) for terms, own in zip(lists, ids, strict=True)
        ]


def main(sets: Path) -> None:
    mesh = open_mesh()
    if mesh is None:
        sys.exit("Install MeSH first.")
    scheme, cases, occurrences = labelled(sets / "medmentions")
    # The two MedMentions sets share their texts, so only what both have labelled is used.
    both = {case.item.public_id for case in labelled(sets / "medmentions-new")[1]}
    sources = [
        labelled(sets / "genia"),
        (scheme, [c for c in cases if c.item.public_id in both], occurrences),
    ]
    pooled = []
    for scheme, cases, occurrences in sources:
        for group in cuts(cases, occurrences):
            engines = (TermEngine(scheme, *cut, mesh if n % 2 else None) for n, cut in enumerate(group))
            found = [trials for engine in engines if (trials := engine.examiner.trials(False, silent))]
            parts = zip(*((t.signals, t.present, t.right) for t in found), strict=True)
            signals, present, right = map(np.concatenate, parts)
            pooled.append(Trials(signals, present, right, several=False))
            print(f"{len(right):,} trials", file=sys.stderr)
    seen = np.concatenate([trials.signals[:1000][trials.present[:1000]] for trials in pooled])
    ranker = Ranker.untrained(seen).trained(pooled, 4000, 0.003, 0.002)
    np.savez_compressed(resource(*PRIOR), allow_pickle=False, **ranker.arrays)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
