"""The wider ontology of MaSTerClass's second experiment: classes for terms that the scheme does not cover."""

from collections.abc import Iterable

from classmark.domain.cases import Case
from classmark.domain.items import Term
from classmark.domain.scheme import Scheme
from classmark.knowledge.mesh import Mesh
from classmark.terms import tree
from classmark.terms.variants import key

# About the depth of a scheme of semantic types, so that tree similarity means the same in both.
_MESH_DEPTH = 3


class WiderOntology:
    """The case-base's other schemes of terms first, then MeSH's tree."""

    def __init__(self, schemes: Iterable[tuple[Scheme, Iterable[Case]]], mesh: Mesh | None) -> None:
        self._mesh = mesh
        self._paths: dict[str, tuple[tree.Path, ...]] = {}
        for scheme, cases in schemes:
            for case in cases:
                # Under the scheme's name, so that like ids of two schemes are not one class.
                paths = tuple((f"<{scheme.name}>", *path) for path in tree.paths(scheme, case.classes))
                for name in (case.item.name, *(case.item.variants if isinstance(case.item, Term) else ())):
                    self._paths.setdefault(key(name), paths)

    def paths(self, spelling: str) -> tuple[tree.Path, ...]:
        if key(spelling) not in self._paths:
            descriptor = int(self._mesh.look_up([spelling])[0]) if self._mesh else -1
            numbers = self._mesh.tree_numbers(descriptor) if self._mesh and descriptor >= 0 else []
            paths = {("<MeSH>", number[0], *number.split(".")[:_MESH_DEPTH]) for number in numbers}
            self._paths[key(spelling)] = tuple(sorted(paths))
        return self._paths[key(spelling)]
