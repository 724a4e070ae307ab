"""A scheme's cases, each judged without itself and its editions."""

from dataclasses import replace

from classmark.casebase import standings
from classmark.domain.cases import Case, Origin
from classmark.domain.progress import Progress, silent
from classmark.domain.suggestions import SelfTesting
from classmark.evaluation.held_out import TOP, Judged, cross_validate
from classmark.workflows.workspace import Workspace
from classmark.workflows.workspace.memory import let_go
from classmark.workflows.workspace.methods import method_for

# Enough for a standard error of under half a point.
SAMPLE = 20_000


def ground_truth(workspace: Workspace, scheme: str | None) -> list[Case]:
    with workspace.reading():
        cases = standings.cases(workspace.base, workspace.scheme(scheme).name)
    return [case for case in cases if case.origin is not Origin.UNREVIEWED]


def judged_by_best(
    workspace: Workspace, scheme: str | None, limit: int | None, progress: Progress = silent
) -> list[Judged]:
    """Unreviewed cases too. Without a limit, every case."""
    name = workspace.scheme(scheme).name
    engine = workspace.engine(name, "best", progress)
    assert isinstance(engine, SelfTesting)
    advice = engine.held_out(progress, limit)
    with workspace.reading():
        return [Judged(case, advice[case.item.id]) for case in standings.cases(workspace.base, name, advice)]


def _as_offered(judged: Judged) -> Judged:
    """An engine adds a case's own class, at no confidence, where it had missed it. That is no hit."""
    offered = tuple(s for s in judged.advice.suggestions[:TOP] if s.confidence > 0)
    return Judged(judged.case, replace(judged.advice, suggestions=offered))


def judged_truth(
    workspace: Workspace,
    scheme: str | None,
    method: str = "best",
    limit: int = SAMPLE,
    progress: Progress = silent,
) -> list[Judged]:
    """A sample of the cases that are ground truth, as the method judges them."""
    target = workspace.scheme(scheme)
    if method == "best":
        judged = judged_by_best(workspace, target.name, limit, progress)
        offered = [_as_offered(one) for one in judged if one.case.origin is not Origin.UNREVIEWED]
        let_go(judged)
        return offered
    fit = method_for(target, method)
    cases = ground_truth(workspace, target.name)
    return cross_validate(lambda part: fit(workspace.base, target, part, progress), cases, limit, progress)
