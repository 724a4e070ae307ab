"""Installed Wikipedia: its concepts, their categories, and where texts mention them."""

from urllib.parse import quote

from classmark.knowledge.arrays import ArrayFolder
from classmark.knowledge.concept import Concept
from classmark.knowledge.mentions import Mentions, Vocabulary
from classmark.knowledge.wikipedia.annotator import Annotator
from classmark.knowledge.wikipedia.classifier import Classifier
from classmark.text.words import Words

LEAST_RELEVANCE = 0.02


class Wikipedia(Vocabulary):
    """`broader` holds a concept's own categories or, lacking any, those of the pages that link to it."""

    source = "wikipedia"

    def __init__(self, arrays: ArrayFolder) -> None:
        super().__init__(arrays)
        self.broader_names = arrays.strings("categories")
        self._categorised = arrays.array("categorised")
        self._site = arrays.strings("site")[0]
        self._annotator = Annotator(arrays)
        self._disambiguator = Classifier.open(arrays, "disambiguator")
        self._detector = Classifier.open(arrays, "detector")

    def find_in(self, words: Words) -> Mentions:
        """Mentions may overlap. Those of one concept in one text share its relevance, from 0 to 1."""
        candidates = self._annotator.candidates(words)
        topics = self._annotator.topics(words, candidates, self._disambiguator.predict(candidates.features))
        relevance = self._detector.predict(topics.features)[topics.of_match]
        kept = relevance >= LEAST_RELEVANCE
        return Mentions.of(
            words, candidates.matches, kept, topics.concepts[topics.of_match[kept]], relevance[kept]
        )

    def concept(self, number: int) -> Concept:
        name = self.names[number]
        url = f"https://{self._site}/wiki/{quote(name.replace(' ', '_'), safe='(),:')}" if self._site else ""
        # Borrowed categories serve a classifier, but would mislead on a card.
        own = self.broader.row(number) if self._categorised[number] else ()
        categories = tuple(self.broader_names[category] for category in own)
        return Concept(self.source, number, name, self.summaries[number], url, categories)
