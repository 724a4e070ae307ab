"""Rules that set a book's subject class aside: its period, the schedules' scope, and children.

Too few public records show them for a ranker to learn, so each ruling brings its own probability.
"""

import re
from typing import NamedTuple

from classmark.documents.sources.nlm_guide import guide_scores, guide_tables
from classmark.documents.sources.nlm_index import guide_index
from classmark.documents.sources.nlm_rules import CHILDREN, rule_tables
from classmark.domain.items import Document
from classmark.domain.notations import lcc, nlm

# The last year of each period before the nineteenth century's, and its class.
_EARLY_PRINTS = {1500: "WZ 230", 1600: "WZ 240", 1700: "WZ 250", 1800: "WZ 260"}
_LAST_BY_LETTERS = 1913
# Not every library follows NLM in these.
_FOLLOWED = 0.8
# Catalogues often leave a children's disease with its subject. About so many of the training books moved.
_MOVED, _PLAINLY_MOVED = 0.25, 0.5
# LC classes and Dewey numbers whose subjects NLM's own schedules take, wholly or in large part.
_MEDICAL = re.compile(r"R|Q[HMPR]|61|57")
# The guide's best score, from a book that it knows nothing of to one that is plainly medical.
_FOREIGN, _PLAINLY_MEDICAL = 3.0, 8.0
# An LC number this near to one that the guide lists has a class in NLM's schedules.
_LISTED = 0.75


class Ruling(NamedTuple):
    # It may be a class that the scheme does not list.
    class_id: str
    probability: float
    reason: str


def ruling(document: Document) -> Ruling | None:
    """Quick for the great majority of records, which have none."""
    year = int(document.year) if re.fullmatch(r"1[4-9]\d\d", document.year) else None
    lc_class = _lc_class(document)
    if not lc_class and (year is None or year > _LAST_BY_LETTERS):
        return _for_children(document)
    for last, class_id in _EARLY_PRINTS.items():
        if year and year <= last:
            return Ruling(
                class_id, _FOLLOWED, f"A book of {year} is classed by its century, not its subject."
            )
    tables = guide_tables([document])
    scores = guide_scores(tables)
    foreign = min((_PLAINLY_MEDICAL - float(scores.max())) / (_PLAINLY_MEDICAL - _FOREIGN), 1)
    if lc_class and foreign > 0 and tables["guide_lcc"].max() < _LISTED:
        reason = "Its subject lies outside NLM's schedules, so the book keeps its LC number."
        return Ruling(lc_class, _FOLLOWED * foreign, reason)
    if year and year <= _LAST_BY_LETTERS and scores.any():
        index = guide_index()
        shares = index.shares(3 * scores)[0]
        letters = index.entries[shares.argmax()].id.partition(" ")[0]
        reason = f"A book of {year} takes its schedule's letters alone, as all from 1801 to 1913 do."
        return Ruling(letters, _FOLLOWED * float(shares.max()), reason)
    return None


def _for_children(document: Document) -> Ruling | None:
    """Where the title names children, and the class that fits best is for any age."""
    if not CHILDREN.words.search(document.title.lower()):
        return None
    scores = guide_scores(guide_tables([document]))
    rules = rule_tables([document], scores)
    moved = rules["rule_group_class"][0]
    if rules["rule_group"][0, scores.argmax()] or moved.max() < _PLAINLY_MOVED:
        return None
    class_id = guide_index().entries[(moved * scores[0]).argmax()].id
    return Ruling(
        class_id, _MOVED, "NLM classes a disease of children with children, and not with the disease."
    )


def _lc_class(document: Document) -> str | None:
    """Its LC number as an NLM library writes it, where none of its numbers is medical."""
    given = [(system, value) for system, value in document.notations if system in ("lcc", "ddc", "nlm")]
    if any(system == "nlm" or _MEDICAL.match(value.strip("[ ").upper()) for system, value in given):
        return None
    numbers = (lcc.parse(value) for system, value in given if system == "lcc")
    # A range is a publisher's subject code, and no book's class.
    return next((nlm.parse(number) for number in numbers if number and "-" not in number), None)
