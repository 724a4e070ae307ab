"""Suggestions for the whole queue, as a table."""

from collections.abc import Iterator
from pathlib import Path

from classmark.casebase import items
from classmark.domain.items import Document
from classmark.domain.progress import Progress, silent
from classmark.domain.suggestions import Engine, Suggestion
from classmark.formats.csv_file import write_csv
from classmark.workflows.review.decision_rows import SUGGESTION_COLUMNS
from classmark.workflows.review.suggesting import advise, waiting
from classmark.workflows.shelving.call_numbers import Shelver
from classmark.workflows.shelving.policy import is_shelved
from classmark.workflows.workspace import Workspace

_CHUNK = 20_000


def write_suggestions(
    workspace: Workspace,
    scheme: str | None,
    path: Path,
    top: int = 10,
    method: str = "best",
    progress: Progress = silent,
    engine: Engine | None = None,
    call_numbers: bool = False,
) -> tuple[int, int]:
    """Returns how many items wait, and how many got no class."""
    output = workspace.output(path)
    target = workspace.scheme(scheme)
    ids = waiting(workspace, target.name)
    shelver = Shelver(workspace, target, ids) if call_numbers and is_shelved(target) else None
    unanswered = 0

    def call_number(item: object, class_id: str, rank: int) -> str:
        if not (shelver and class_id and isinstance(item, Document)):
            return ""
        # The first suggestions are unique among themselves too, so that all of them can be accepted.
        return (shelver.shelve if rank == 1 else shelver.number)(item, class_id)

    def rows() -> Iterator[tuple[str, ...]]:
        nonlocal unanswered
        for start in range(0, len(ids), _CHUNK):
            part = ids[start : start + _CHUNK]
            advised = list(advise(workspace, target.name, part, top, method, progress, engine))
            cited = {p for _, advice in advised for s in advice.suggestions for p in s.precedents}
            names = items.public_ids(workspace.base, cited)
            for item, advice in advised:
                unanswered += not advice.suggestions
                for rank, s in enumerate(advice.suggestions or [Suggestion("", 0.0)], 1):
                    yield (
                        *(item.public_id, str(rank), s.class_id, target.label(s.class_id)),
                        f"{s.confidence:.4f}",
                        "1" if s.selected else "0",
                        " | ".join([names[p] for p in s.precedents if p in names]),
                        *([call_number(item, s.class_id, rank)] if call_numbers else ()),
                    )

    write_csv(output, (*SUGGESTION_COLUMNS, "call number") if call_numbers else SUGGESTION_COLUMNS, rows())
    return len(ids), unanswered
