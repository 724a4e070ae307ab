"""Full-text search, for the queue and the browser."""

from classmark.casebase import search
from classmark.domain.progress import Progress, silent
from classmark.workflows.workspace import Workspace


def matching(workspace: Workspace, text: str, progress: Progress = silent) -> set[int]:
    """The items with every word of the text; a word may be the beginning of a longer one."""
    return search.matching(workspace.base, text, progress)
