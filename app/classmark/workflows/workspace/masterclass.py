"""Fitting MaSTerClass to a case-base, with the wider ontology that the case-base can give."""

from classmark.casebase import standings, termbase
from classmark.domain.errors import ClassmarkError
from classmark.domain.progress import Progress, silent
from classmark.domain.scheme import Scheme
from classmark.published.masterclass.classifier import MaSTerClass
from classmark.published.masterclass.settings import Settings
from classmark.published.masterclass.wider import WiderOntology
from classmark.terms.profile import mesh_for
from classmark.workflows.workspace import Workspace


def masterclass_with(
    workspace: Workspace, scheme: str | None, settings: Settings, progress: Progress = silent
) -> MaSTerClass:
    target = workspace.scheme(scheme)
    wider = wider_ontology(workspace, target, required=True) if settings.wider else None
    cases, occurrences = standings.cases(workspace.base, target.name), termbase.occurrences(workspace.base)
    return MaSTerClass(target, cases, occurrences, settings, wider, progress)


def wider_ontology(workspace: Workspace, scheme: Scheme, required: bool) -> WiderOntology | None:
    names = [name for name in workspace.schemes.names(scheme.kind) if name != scheme.name]
    others = [
        (workspace.scheme(name), cases) for name in names if (cases := standings.cases(workspace.base, name))
    ]
    if others or mesh_for(scheme):
        return WiderOntology(others, mesh_for(scheme))
    if required:
        raise ClassmarkError("A wider ontology needs MeSH installed, or a second scheme of terms with cases.")
    return None
