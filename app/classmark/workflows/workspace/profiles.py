"""Which profile describes a scheme's items to the engine. Only the one that is needed is imported."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from classmark.casebase import schemes, termbase
from classmark.casebase.store import CaseBase
from classmark.domain.headings import HEADINGS
from classmark.domain.scheme import Kind, Scheme
from classmark.engine.arrays import Array
from classmark.engine.profile import Profile

if TYPE_CHECKING:
    from classmark.documents.profile import DocumentProfile


def profile_for(base: CaseBase, scheme: Scheme, case_count: int) -> Profile:
    if scheme.kind is not Kind.TERMS:
        return _for_documents(scheme)(scheme, case_count)
    from classmark.terms.profile import TermProfile
    from classmark.terms.sources.shipped_types import shipped_types

    # A file that was loaded under the built-in scheme's name may mean something else by the same ids.
    row = schemes.rows(base).get(scheme.name)
    built_in = scheme.name == "umls" and not (row and row.loaded)
    return TermProfile.of(scheme, termbase.occurrences(base), shipped_types() if built_in else None)


def restore(scheme: Scheme, arrays: Mapping[str, Array]) -> Profile:
    if scheme.kind is not Kind.TERMS:
        return _for_documents(scheme).restore(scheme, arrays)
    from classmark.terms.profile import TermProfile

    return TermProfile.restore(scheme, arrays)


def _for_documents(scheme: Scheme) -> "type[DocumentProfile]":
    from classmark.documents.heading_profile import HeadingProfile
    from classmark.documents.profile import DocumentProfile

    return HeadingProfile if scheme.name == HEADINGS else DocumentProfile
