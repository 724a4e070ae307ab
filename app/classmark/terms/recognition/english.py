"""Which sentences of a text are English. In any other, the tagger would cut phrases at random."""

from collections.abc import Sequence

from classmark.domain.items import Document
from classmark.terms.recognition.term_filter import shipped
from classmark.text.sentences import sentences_of
from classmark.text.tokens import tokenise

# Neither list holds a word that is common on the other side, such as `in`, `was`, `die` or `a`.
_ENGLISH = frozenset(
    "the and of with were that this these from which by are is to for we have has been or not be".split()  # noqa: SIM905
)
_FOREIGN = frozenset(
    """der das und ist mit von bei eine einer eines einem für nicht werden wird wurde wurden sind auf zu
    zur im dem den des le les la du une est dans pour sur avec sont chez au aux el los las del y en
    con una por para que se il della delle che di è nei dos da em não uma com het een van zijn
    voor niet och att är av og się nie jest na ve bir ile""".split()  # noqa: SIM905
)
# Even in a chemist's English, more of the words in lower case than this are common ones.
_COMMON_SHARE = 0.3
_COMMON = 3.5


def _lead(words: Sequence[str]) -> int:
    """By how many the English function words outnumber the foreign ones."""
    lower = [words[0].lower() if words[0].istitle() and len(words[0]) > 2 else "", *words]
    return sum(word in _ENGLISH for word in lower) - sum(word in _FOREIGN for word in lower)


def english_sentences(document: Document) -> tuple[list[list[str]], bool]:
    """The words of each English sentence, and whether the text as a whole is English."""
    body, frequencies = document.body, shipped().english
    sentences = [[token.text for token in tokenise(body, *span)] for span in sentences_of(document)]
    sentences = list(filter(None, sentences))
    leads = list(map(_lead, sentences))
    plain = [word for words in sentences for word in words if word.isalpha() and not word[0].isupper()]
    common = sum(frequencies.get(word, 0) >= _COMMON for word in plain)
    latin = sum(word[0] < "ɐ" for word in plain)
    alien = (len(plain) >= 8 and common < _COMMON_SHARE * len(plain)) or 2 * latin < len(plain)
    english = sum(leads) >= 0 and not alien
    # In a text of two languages, a sentence that shows neither is not trusted.
    mixed = not english or 4 * sum(lead < -1 for lead in leads) > len(leads)
    return [
        words for words, lead in zip(sentences, leads, strict=True) if lead > (1 if mixed else -2)
    ], english
