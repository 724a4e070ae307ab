"""A scheme's cases, each judged without itself and its editions."""

from collections.abc import Sequence
from dataclasses import replace

from classmark.casebase import standings
from classmark.domain.cases import Case, Origin
from classmark.domain.items import Item
from classmark.domain.progress import Progress, silent
from classmark.domain.scheme import Scheme
from classmark.domain.suggestions import SelfTesting
from classmark.evaluation.held_out import TOP, Fit, Judged
from classmark.workflows.workspace import Workspace
from classmark.workflows.workspace.methods import method_for

# Enough for a standard error of under half a point.
SAMPLE = 20_000


def fitting(workspace: Workspace, scheme: Scheme, method: str, progress: Progress) -> Fit:
    return lambda cases: method_for(scheme, method)(workspace.base, scheme, cases, progress)


def ground_truth(workspace: Workspace, scheme: str | None) -> list[Case]:
    with workspace.reading():
        cases = standings.cases(workspace.base, workspace.scheme(scheme).name)
    return [case for case in cases if case.origin is not Origin.UNREVIEWED]


def judged_cases(
    workspace: Workspace,
    scheme: str | None,
    limit: int | None,
    progress: Progress = silent,
    like: Sequence[Item] = (),
) -> list[Judged]:
    """The cases as `best` judges them: unreviewed ones too, but no references. Without a limit, all."""
    name = workspace.scheme(scheme).name
    engine = workspace.engine(name, "best", progress)
    assert isinstance(engine, SelfTesting)
    with workspace.base.snapshot():
        cases = standings.precedents(workspace.base, name)
    advice = engine.held_out(cases, progress, limit, like)
    return [Judged(case, advice[case.item.id]) for case in cases if case.item.id in advice]


def _as_offered(judged: Judged) -> Judged:
    """An engine adds a case's own class, at no confidence, where it had missed it. That is no hit."""
    offered = tuple(s for s in judged.advice.suggestions[:TOP] if s.confidence > 0)
    return Judged(judged.case, replace(judged.advice, suggestions=offered))


def judged_truth(
    workspace: Workspace,
    scheme: str | None,
    limit: int = SAMPLE,
    progress: Progress = silent,
    like: Sequence[Item] = (),
) -> list[Judged]:
    """A sample of the cases that are ground truth, without the fields that the items in `like` lack."""
    judged = judged_cases(workspace, scheme, limit, progress, like)
    return [_as_offered(one) for one in judged if one.case.origin is not Origin.UNREVIEWED]
