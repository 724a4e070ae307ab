"""Measuring a method on the case-base's own cases: each published one as its paper did."""

from collections.abc import Sequence

from classmark.casebase import standings, termbase
from classmark.domain.items import Document
from classmark.domain.progress import Progress, silent
from classmark.domain.scheme import Kind
from classmark.evaluation.quality import quality_tables, summary_table
from classmark.evaluation.tables import Table
from classmark.published.bags.learning_curve import learning_curve
from classmark.published.knn.tables import paper_tables
from classmark.published.masterclass.settings import PUBLISHED, Settings
from classmark.published.masterclass.tables import term_tables
from classmark.workflows.quality import measure_quality
from classmark.workflows.quality.held_out import fitting, ground_truth
from classmark.workflows.workspace import Workspace
from classmark.workflows.workspace.masterclass import wider_ontology
from classmark.workflows.workspace.methods import method_for


def evaluate(
    workspace: Workspace,
    scheme: str | None,
    method: str = "best",
    paper_preparation: bool = False,
    settings: Settings = PUBLISHED,
    progress: Progress = silent,
) -> list[Table]:
    """`best` gives its quality figures, followed by the tables of the paper that fits the cases."""
    target = workspace.scheme(scheme)
    method_for(target, method)
    if method in ("bow", "boc"):
        return learning_curves(workspace, target.name, [method], progress)
    tables = []
    if method == "best":
        quality = measure_quality(workspace, target.name, progress)
        tables = [summary_table(quality.summary), *quality_tables(quality)]
    if target.kind is Kind.TERMS:
        with workspace.reading():
            cases, occurrences = (
                standings.cases(workspace.base, target.name),
                termbase.occurrences(workspace.base),
            )
            wider = wider_ontology(workspace, target, required=settings.wider)
        fit_best = fitting(workspace, target, "best", progress)
        return tables + term_tables(target, cases, occurrences, settings, wider, fit_best, progress)
    cases = ground_truth(workspace, target.name)
    if method == "paper-knn" or any(
        isinstance(case.item, Document) and case.item.notations for case in cases
    ):
        tables += paper_tables(target, cases, paper_preparation, progress)
    return tables


def learning_curves(
    workspace: Workspace, scheme: str | None, methods: Sequence[str] = (), progress: Progress = silent
) -> list[Table]:
    """By default for both `bow` and `boc`."""
    target = workspace.scheme(scheme)
    method_for(target, "bow")
    return learning_curve(ground_truth(workspace, target.name), methods, progress)
