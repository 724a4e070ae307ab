"""Importing files, as one step that is all or nothing."""

from collections.abc import Sequence
from pathlib import Path

from classmark.casebase import files
from classmark.domain.progress import Progress, silent
from classmark.domain.reading import ReadOptions
from classmark.workflows.importing.file_import import FileImport, step_title
from classmark.workflows.importing.report import ImportReport
from classmark.workflows.workspace import Workspace

_DEFAULTS = ReadOptions()


def import_files(
    workspace: Workspace,
    paths: Sequence[Path],
    scheme: str | None = None,
    options: ReadOptions = _DEFAULTS,
    review: bool = False,
    progress: Progress = silent,
) -> list[ImportReport]:
    with workspace.step(step_title(paths)) as step:
        reports = [FileImport(workspace, step, path, scheme, options, review).run(progress) for path in paths]
    for path in paths:
        files.remember(workspace.base, path)
    return reports
