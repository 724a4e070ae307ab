"""Fitting and evaluating the term methods on a case-base."""

from collections.abc import Sequence

from classmark.casebase import standings, termbase
from classmark.casebase.store import CaseBase
from classmark.domain.cases import Case
from classmark.domain.errors import ClassmarkError
from classmark.domain.progress import Progress, silent
from classmark.domain.scheme import Scheme
from classmark.domain.tables import Table
from classmark.knowledge.mesh import Mesh, open_mesh
from classmark.published.masterclass.classifier import MaSTerClass
from classmark.published.masterclass.settings import PUBLISHED, Settings
from classmark.published.masterclass.wider import WiderOntology
from classmark.terms.best.engine import TermEngine
from classmark.workflows.terms import starter as term_starter
from classmark.workflows.workspace import Workspace


def fit_best(base: CaseBase, scheme: Scheme, cases: Sequence[Case], progress: Progress) -> TermEngine:
    return TermEngine.fit(scheme, cases, termbase.occurrences(base), _mesh_for(scheme), progress)


def fit_masterclass(
    base: CaseBase,
    scheme: Scheme,
    cases: Sequence[Case],
    progress: Progress,
    wider: WiderOntology | None = None,
    settings: Settings = PUBLISHED,
) -> MaSTerClass:
    return MaSTerClass(scheme, cases, termbase.occurrences(base), settings, wider, progress)


def masterclass_with(
    workspace: Workspace, scheme: str | None, settings: Settings, progress: Progress = silent
) -> MaSTerClass:
    target = workspace.scheme(scheme)
    wider = _wider(workspace, target, required=True) if settings.wider else None
    return fit_masterclass(
        workspace.base, target, standings.cases(workspace.base, target.name), progress, wider, settings
    )


def evaluate_terms(
    workspace: Workspace, scheme: str | None, settings: Settings = PUBLISHED, progress: Progress = silent
) -> list[Table]:
    """The paper's table: its six baselines, its experiments, and `best`."""
    from classmark.published.masterclass.tables import term_tables

    target = workspace.scheme(scheme)
    with workspace.reading():
        cases, occurrences = (
            standings.cases(workspace.base, target.name),
            termbase.occurrences(workspace.base),
        )
        wider = _wider(workspace, target, required=settings.wider)
    return term_tables(target, cases, occurrences, settings, wider, _mesh_for(target), progress)


def _mesh_for(scheme: Scheme) -> Mesh | None:
    """Where the cases are MeSH's own descriptors, their tree numbers are the answer and teach nothing."""
    return None if scheme.name.casefold() == term_starter.SCHEME else open_mesh()


def _wider(workspace: Workspace, scheme: Scheme, required: bool) -> WiderOntology | None:
    names = [name for name in workspace.schemes.names(scheme.kind) if name != scheme.name]
    others = [
        (workspace.scheme(name), cases) for name in names if (cases := standings.cases(workspace.base, name))
    ]
    if others or _mesh_for(scheme):
        return WiderOntology(others, _mesh_for(scheme))
    if required:
        raise ClassmarkError("A wider ontology needs MeSH installed, or a second scheme of terms with cases.")
    return None
