"""What documents offer the engine when the classes are MeSH's descriptors."""

from collections.abc import Iterator, Sequence
from typing import Any, cast

from classmark.documents.features import Block
from classmark.documents.profile import DocumentProfile
from classmark.documents.sources.encoder import EncoderSource
from classmark.documents.sources.meaning import ForThinRecords
from classmark.documents.sources.mesh_headings import MeshHeadings
from classmark.domain.cases import Case
from classmark.domain.items import Document, Item
from classmark.domain.subjects import without_headings
from classmark.engine.model import LinearSpec
from classmark.engine.profile import Split
from classmark.engine.source import Source

_TUNED_ON = 1200


class HeadingProfile(DocumentProfile):
    """A record's own headings would give the answer away, so they are never among its features."""

    ranker = "headings"
    linears = (LinearSpec("linear"),)
    candidates = 100
    threshold = 0.27
    several = True
    compares_meaning = False
    spelt_text = True
    concepts = (Block.MESH,)

    def examples(self, item: Item) -> list[Any]:
        return [without_headings(cast(Document, item))]

    def captions(self, class_ids: Sequence[str]) -> list[Document]:
        """The descriptors are found in the text by their names, which is quicker than 30,000 rows."""
        return []

    def splits(self, cases: Sequence[Case]) -> list[Split]:
        """The rules of indexing change from year to year, so the newest cases tell most about the queue."""
        return [split._replace(wanted=_TUNED_ON, newest=2 * _TUNED_ON) for split in super().splits(cases)]

    def _knowledge(self) -> Iterator[Source]:
        if MeshHeadings.suits(self.scheme):
            yield MeshHeadings(self.scheme, list(self.scheme.classes))
        # The encoder adds too little to an abstract's headings for what it costs.
        if self.scheme.classes and EncoderSource.suits(self.scheme):
            yield ForThinRecords(EncoderSource(self.scheme, list(self.scheme.classes)))
