"""The methods, by name. Each is imported only when it is used."""

from collections.abc import Callable, Sequence

from classmark.casebase import termbase
from classmark.casebase.store import CaseBase
from classmark.domain.cases import Case
from classmark.domain.errors import ClassmarkError
from classmark.domain.progress import Progress
from classmark.domain.scheme import Kind, Scheme
from classmark.domain.suggestions import Engine

Fit = Callable[[CaseBase, Scheme, Sequence[Case], Progress], Engine]


def _best(base: CaseBase, scheme: Scheme, cases: Sequence[Case], progress: Progress) -> Engine:
    from classmark.engine.classifier import Classifier
    from classmark.workflows.workspace.profiles import profile_for

    return Classifier.fit(profile_for(base, scheme, len(cases)), cases, progress)


def _paper_knn(base: CaseBase, scheme: Scheme, cases: Sequence[Case], progress: Progress) -> Engine:
    from classmark.published.knn.classifier import PaperKnn

    return PaperKnn(scheme, cases, progress)


def _bag(method: str) -> Fit:
    def fit(base: CaseBase, scheme: Scheme, cases: Sequence[Case], progress: Progress) -> Engine:
        from classmark.published.bags.classifier import BagEngine

        return BagEngine(method, scheme, cases, progress)

    return fit


def _masterclass(base: CaseBase, scheme: Scheme, cases: Sequence[Case], progress: Progress) -> Engine:
    from classmark.published.masterclass.classifier import MaSTerClass

    return MaSTerClass(scheme, cases, termbase.occurrences(base), progress=progress)


METHODS: dict[tuple[Kind, str], Fit] = {
    (Kind.DOCUMENTS, "best"): _best,
    (Kind.DOCUMENTS, "paper-knn"): _paper_knn,
    (Kind.DOCUMENTS, "bow"): _bag("bow"),
    (Kind.DOCUMENTS, "boc"): _bag("boc"),
    (Kind.TERMS, "best"): _best,
    (Kind.TERMS, "masterclass"): _masterclass,
}


def method_for(scheme: Scheme, method: str) -> Fit:
    kind = scheme.kind or Kind.DOCUMENTS
    if (kind, method) not in METHODS:
        known = ", ".join(name for other, name in METHODS if other is kind)
        raise ClassmarkError(f"The scheme {scheme.name} classifies {kind}; its methods are {known}.")
    return METHODS[kind, method]
