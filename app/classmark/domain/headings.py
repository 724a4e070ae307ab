"""A MeSH heading as a record carries it."""

from collections.abc import Iterable
from dataclasses import dataclass

# The built-in scheme whose classes are MeSH's descriptor ids.
HEADINGS = "mesh-headings"


@dataclass(frozen=True, slots=True)
class Heading:
    name: str
    # Its descriptor, such as D006333; empty where a record gives the name alone.
    id: str = ""
    qualifiers: tuple[str, ...] = ()
    # A catalogue record's primary heading, or one of an article's major topics.
    primary: bool = False
    # It says what the document is (MARC 655), not what it is about (650).
    publication_type: bool = False

    def __str__(self) -> str:
        """As it stands among a document's subjects."""
        return "--".join((self.name, *self.qualifiers))


def classes_of(headings: Iterable[Heading]) -> tuple[str, ...]:
    """What makes a document a case of the scheme: what it is about, not what it is."""
    return tuple(dict.fromkeys(h.id for h in headings if h.id and not h.publication_type))
