"""What the linker needs of a vocabulary, be it MeSH or one of the user's."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from classmark.domain.vocabularies import MESH
from classmark.knowledge.mesh import Mesh
from classmark.terms.linking.names import Names


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """Its concepts are numbers, which index `ids` and `labels`."""

    name: str
    ids: Sequence[str]
    labels: Sequence[str]
    names_of: Callable[[int], Sequence[str]]
    definition_of: Callable[[int], str]
    # Its places in a hierarchy, as MeSH writes them: C14.280.434.
    trees_of: Callable[[int], Sequence[str]] = lambda concept: ()

    @cached_property
    def names(self) -> Names:
        return Names(map(self.names_of, range(len(self.ids))))

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {concept_id: number for number, concept_id in enumerate(self.ids)}


@lru_cache(maxsize=1)
def mesh_vocabulary(mesh: Mesh) -> Vocabulary:
    return Vocabulary(
        MESH, list(mesh.ids), list(mesh.names), mesh.entry_terms, mesh.scope_note, mesh.tree_numbers
    )
