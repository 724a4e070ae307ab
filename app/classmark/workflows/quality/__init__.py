"""The figures of the quality page."""

from dataclasses import dataclass
from datetime import datetime, timedelta

import pandas as pd

from classmark.casebase import curation, standings
from classmark.domain.cases import Action
from classmark.domain.errors import CancelledError, ClassmarkError
from classmark.domain.progress import Progress, silent
from classmark.domain.scheme import Kind
from classmark.evaluation.held_out import cross_validate
from classmark.evaluation.quality import Quality, quality_of, summaries
from classmark.workflows.quality.held_out import fitting, judged_truth
from classmark.workflows.workspace import Workspace
from classmark.workflows.workspace.methods import METHODS

_FEWEST = 10
_COMPARED = 2000
# A longer pause ends a sitting.
_PAUSE = timedelta(minutes=30)
_LONGEST_SITTING = 20_000


@dataclass(frozen=True, slots=True)
class Sitting:
    """One curator's decisions since their last long pause. Bulk acceptances do not count."""

    # When each was made, oldest first.
    times: tuple[datetime, ...] = ()
    # How often the suggestion was taken as it stood, and how often another class was chosen.
    accepted: int = 0
    corrected: int = 0

    @property
    def acceptance_rate(self) -> float | None:
        return self.accepted / (self.accepted + self.corrected) if self.accepted + self.corrected else None

    @property
    def per_hour(self) -> float | None:
        seconds = (self.times[-1] - self.times[0]).total_seconds() if self.times else 0
        return 3600 * (len(self.times) - 1) / seconds if seconds else None


def measure_quality(workspace: Workspace, scheme: str | None, progress: Progress = silent) -> Quality:
    judged = judged_truth(workspace, scheme, progress=progress)
    if len(judged) < _FEWEST:
        raise ClassmarkError(
            f"Measuring needs at least {_FEWEST} imported or reviewed cases; there are {len(judged)} to test."
        )
    return quality_of(workspace.scheme(scheme), "best", judged)


def compare_methods(
    workspace: Workspace, scheme: str | None, progress: Progress = silent
) -> tuple[pd.DataFrame, dict[str, str]]:
    """Every method's summary on one sample of the cases; and for those that cannot run, the reason."""
    target = workspace.scheme(scheme)
    judged = {"best": judged_truth(workspace, target.name, _COMPARED, progress)}
    tested, reasons = {one.case.item.id for one in judged["best"]}, {}
    with workspace.reading():
        cases = standings.precedents(workspace.base, target.name)
    for kind, method in METHODS:
        if kind is (target.kind or Kind.DOCUMENTS) and method not in judged:
            try:
                judged[method] = cross_validate(
                    fitting(workspace, target, method, progress), cases, tested, progress
                )
            except CancelledError:
                raise
            except ClassmarkError as error:
                reasons[method] = str(error)
    return summaries(judged), reasons


def sitting(workspace: Workspace, scheme: str | None, now: datetime | None = None) -> Sitting:
    name = workspace.scheme(scheme).name
    times, actions = [now or datetime.now().astimezone()], []
    for stamp, action, suggested in curation.latest_steps(
        workspace.base, name, workspace.curator, _LONGEST_SITTING
    ):
        time = datetime.fromisoformat(stamp)
        if times[-1] - time > _PAUSE:
            break
        if action not in (Action.SKIP, Action.REJECT):
            times.append(time)
            actions.append(action if suggested else "")
    return Sitting(tuple(times[:0:-1]), actions.count(Action.ACCEPT), actions.count(Action.CORRECT))
