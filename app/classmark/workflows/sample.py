"""The sample case-base, built from resources/sample by the workflows that a user's own files go through."""

import sys
from pathlib import Path

from classmark.casebase import file, queue, standings
from classmark.domain.cases import Standing
from classmark.domain.errors import ClassmarkError
from classmark.domain.places import data_folder, resource
from classmark.domain.progress import Progress, silent
from classmark.formats.writing import own_file, replacing
from classmark.workflows.importing import import_files
from classmark.workflows.workspace import Workspace, opened

NAME = "Sample (model-written).classmark"


def is_sample(path: Path) -> bool:
    return path.resolve() == (data_folder() / NAME).resolve()


def sample_path(progress: Progress = silent, afresh: bool = False) -> Path:
    """The sample, which keeps what was decided in it unless it is wanted `afresh`."""
    path = data_folder() / NAME
    if afresh or not path.exists():
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise ClassmarkError(f"The sample cannot be put in {path.parent}: {error.strerror}.") from None
        with replacing(own_file(path)) as draft:
            file.create(draft)
            with opened(draft, curator="sample") as workspace:
                _fill(workspace, progress)
    return path


def _fill(workspace: Workspace, progress: Progress) -> None:
    # It brings the tagger, which the window should not wait for just to ask `is_sample`.
    from classmark.workflows.terms.extraction import extract_terms

    def load(name: str, scheme: str) -> None:
        import_files(workspace, [resource("sample", name)], scheme, progress=progress)

    def documents() -> set[int]:
        # Under a name that no scheme has, every document waits.
        return set(queue.waiting(workspace.base, "", None))

    with workspace.step("Load the sample's records"):
        load("records.csv", "nlm")
    records = documents()
    with workspace.step("Load the sample's abstracts") as step:
        load("abstracts.csv", "mesh-diseases")
        # Books want no disease category, and abstracts no shelf mark.
        for scheme, others in (("nlm", documents() - records), ("mesh-diseases", records)):
            standings.put(step, scheme, [Standing(item, waiting=False) for item in others])
    with workspace.step("Load the sample's terms"):
        load("terms.csv", "umls")
        # Only the listed terms are marked in the abstracts; finding new ones is left for the user to try.
        extract_terms(workspace, "umls", sys.maxsize, progress)
