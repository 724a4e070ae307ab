"""Train the prior of the document ranker, resources/documents/ranker.npz.

    python training/document_ranker.py ../shared/data/sets

Only the labelled parts of the sets are read. Each is also cut down to a few sizes, down to no case at all,
so that the prior suits a new library, and is used with and without the knowledge that is installed.
"""

import os
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from classmark.casebase import standings
from classmark.documents.best import assessor_for
from classmark.documents.held_out import HeldOut
from classmark.documents.judge import PRIOR
from classmark.documents.training import Trainer
from classmark.domain.cases import Case
from classmark.domain.places import resource
from classmark.domain.progress import silent
from classmark.domain.scheme import Scheme
from classmark.engine.ranker import Ranker, Trials
from classmark.workflows.importing import import_files
from classmark.workflows.workspace import opened
from classmark.workflows.workspace.schemes import load_scheme

SETS = ("nlm", "bk", "bk-notations", "ohsumed-single", "ohsumed-multi")
SIZES = (0, 30, 150, 700)
TRIED = 500


def labelled(folder: Path) -> tuple[Scheme, list[Case]]:
    with tempfile.TemporaryDirectory() as scratch, opened(Path(scratch, "set.classmark"), True) as workspace:
        load_scheme(workspace, "set", folder / "classes.csv")
        import_files(workspace, [folder / "train.csv"])
        return workspace.scheme(), standings.cases(workspace.base, "set")


def trials_of(scheme: Scheme, cases: Sequence[Case]) -> Iterator[Trials]:
    assessor = assessor_for(scheme, cases, silent)
    held_out = HeldOut(assessor, Trainer(assessor.space, assessor.precedents))
    if found := held_out.trials(held_out.assessments(9000, silent)):
        yield found[0]
    works = assessor.precedents.facts.works
    for size in SIZES:
        order = np.random.default_rng(size).permutation(len(cases))
        tried = order[:TRIED]
        allowed = np.zeros(len(cases), bool)
        allowed[order[~np.isin(works[order], works[tried])][:size]] = True
        if found := held_out.trials(held_out.fold(tried, allowed)):
            yield found[0]


def main(sets: Path) -> None:
    trials: list[Trials] = []
    with tempfile.TemporaryDirectory() as no_knowledge:
        for _ in ("with knowledge", "without"):
            for name in SETS:
                trials += trials_of(*labelled(sets / name))
            os.environ["CLASSMARK_HOME"] = no_knowledge
    ranker = Ranker.untrained(np.concatenate([t.signals[t.present][:5000] for t in trials]))
    np.savez(resource(*PRIOR), allow_pickle=False, **ranker.trained(trials, 12000, 0.005, 0.001).arrays)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
