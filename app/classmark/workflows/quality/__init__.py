"""The figures of the quality page."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import pairwise
from statistics import median

from classmark.casebase import curation
from classmark.domain.cases import Action
from classmark.domain.errors import CancelledError, ClassmarkError
from classmark.domain.progress import Progress, silent
from classmark.domain.scheme import Kind
from classmark.evaluation.quality import Quality, Summary, quality_of, summarise
from classmark.workflows.quality.held_out import judged_truth
from classmark.workflows.workspace import Workspace
from classmark.workflows.workspace.memory import let_go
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

    @property
    def median_seconds(self) -> float | None:
        gaps = [(later - earlier).total_seconds() for earlier, later in pairwise(self.times)]
        return median(gaps) if gaps else None


def measure_quality(workspace: Workspace, scheme: str | None, progress: Progress = silent) -> Quality:
    judged = judged_truth(workspace, scheme, progress=progress)
    if len(judged) < _FEWEST:
        raise ClassmarkError(
            f"Measuring needs at least {_FEWEST} imported or reviewed cases; there are {len(judged)} to test."
        )
    quality = quality_of(workspace.scheme(scheme), "best", judged)
    let_go(judged)
    return quality


def other_methods(workspace: Workspace, scheme: str | None) -> list[str]:
    kind = workspace.scheme(scheme).kind or Kind.DOCUMENTS
    return [name for other, name in METHODS if other is kind and name != "best"]


def compare_methods(
    workspace: Workspace, scheme: str | None, progress: Progress = silent
) -> tuple[list[Summary], dict[str, str]]:
    """Each published method by cross-validation on a sample; and for those that cannot run, the reason."""
    summaries, reasons = [], {}
    for method in other_methods(workspace, scheme):
        try:
            summaries.append(summarise(method, judged_truth(workspace, scheme, method, _COMPARED, progress)))
        except CancelledError:
            raise
        except ClassmarkError as error:
            reasons[method] = str(error)
    return summaries, reasons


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
