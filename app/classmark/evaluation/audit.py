"""Which cases are doubtful, and why."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from classmark.documents.works import edition_key
from classmark.domain.cases import Origin
from classmark.domain.items import Document, Item, Occurrence
from classmark.domain.notations import SYSTEMS
from classmark.domain.scheme import Scheme
from classmark.domain.suggestions import Doubt, Suggestion
from classmark.evaluation.held_out import Judged

# The share of wrong classes that is assumed before a case is looked at.
_SLIPS = 0.05
# The share of those that land on a sibling of the right class.
_TO_SIBLING = 0.2
# A case is raised when it is this doubtful, and another class this likely.
_RAISED = 0.25


class Fault(StrEnum):
    CANCELLED = "cancelled"
    MALFORMED = "malformed"
    DROPPED = "dropped"
    INCONSISTENT = "inconsistent"
    CONTRADICTED = "contradicted"


@dataclass(frozen=True, slots=True)
class Finding:
    item: Item
    classes: tuple[str, ...]
    suggested: tuple[str, ...]
    # From 0 to 1. It orders the findings, and is no calibrated probability.
    doubt: float
    # None where the case is not raised.
    fault: Fault | None
    reason: str
    # The precedents or editions that speak against it.
    against: tuple[int, ...] = ()


class _Slips:
    """Bayes' rule for "this class is a slip", where a slip lands on any class in use or on a sibling."""

    def __init__(self, scheme: Scheme, judged: Sequence[Judged]) -> None:
        self._above = scheme.ancestors
        used = {class_id for one in judged for class_id in one.case.classes}
        self._count = len(used)
        self._families = Counter(map(scheme.ancestors, used))

    def doubt(self, class_id: str, own: float, rivals: Sequence[Suggestion]) -> float:
        above = self._above(class_id)
        elsewhere = sum(rival.confidence for rival in rivals)
        beside = sum(rival.confidence for rival in rivals if self._above(rival.class_id) == above)
        nearby = sum(rival.confidence for rival in rivals if self._above(rival.class_id)[:1] == above[:1])
        siblings = max(self._families[above] - 1, 1)
        slip = _SLIPS * ((1 - _TO_SIBLING) * elsewhere / self._count + _TO_SIBLING * beside / siblings)
        # The confidence that no suggestion took is shared by the other classes, most by those nearby.
        unlisted = max(1 - elsewhere - own, 0.01) / self._count * (0.2 + 2 * nearby)
        return slip / (slip + own + unlisted)


def _by_precedents(judged: Judged, slips: _Slips) -> Finding:
    case, suggestions = judged.case, judged.advice.suggestions
    chances = {s.class_id: s.confidence for s in suggestions if s.class_id in case.classes}
    weakest = min(case.classes, key=lambda class_id: chances.get(class_id, 0.0))
    rivals = [s for s in suggestions if s.class_id not in case.classes and s.confidence > 0]
    if not rivals or judged.advice.doubt is Doubt.NOTHING_SIMILAR:
        return Finding(case.item, case.classes, (), 0.0, None, "Nothing similar speaks against it.")
    own, rival = chances.get(weakest, 0.0), rivals[0]
    doubt = slips.doubt(weakest, own, rivals)
    if rival.confidence <= own:
        return Finding(case.item, case.classes, case.classes, doubt, None, "Its precedents agree.")
    source = "Its precedents point" if rival.precedents else "Its words point"
    reason = f"{source} to {rival.class_id} ({rival.confidence:.0%}), not to {weakest} ({own:.0%})."
    suggested = tuple(rival.class_id if class_id == weakest else class_id for class_id in case.classes)
    fault = Fault.CONTRADICTED if min(doubt, rival.confidence) >= _RAISED else None
    return Finding(case.item, case.classes, suggested, doubt, fault, reason, rival.precedents)


def _by_scheme(scheme: Scheme, finding: Finding) -> Finding:
    for class_id in finding.classes:
        entry = scheme.classes.get(class_id)
        if entry and entry.cancelled:
            heirs = f"; it became {' or '.join(entry.successors)}" if entry.successors else ""
            suggested = entry.successors or tuple(c for c in finding.suggested if c != class_id)
            reason = f"{class_id} is cancelled{heirs}."
            return replace(finding, suggested=suggested, doubt=1.0, fault=Fault.CANCELLED, reason=reason)
        # A class that a loaded scheme describes is right as it is written.
        if scheme.notation and not scheme.label(class_id):
            mended = SYSTEMS[scheme.notation].parse(class_id)
            if mended != class_id:
                suggested = (mended,) if mended else tuple(c for c in finding.suggested if c != class_id)
                reason = f"{class_id} is no well-formed {scheme.notation.upper()} class."
                return replace(finding, suggested=suggested, doubt=1.0, fault=Fault.MALFORMED, reason=reason)
    return finding


def _same_thing(item: Item) -> Iterator[Hashable]:
    """Keys that an item shares with its editions and duplicates, or with its term's other occurrences."""
    if isinstance(item, Document):
        yield from (("isbn", isbn) for isbn in item.isbns)
        if key := edition_key(item):
            yield key
    elif isinstance(item, Occurrence):
        yield item.term or item.name
    else:
        yield from (item.id, item.preferred)


def _by_editions(judged: Sequence[Judged], findings: list[Finding]) -> None:
    """Among editions that disagree, raise those outside the best supported class."""
    families = defaultdict(list)
    for row, one in enumerate(judged):
        for key in _same_thing(one.case.item):
            families[key].append(row)
    for rows in families.values():
        if len({judged[row].case.classes for row in rows}) == 1:
            continue
        support: Counter[tuple[str, ...]] = Counter()
        for row in rows:
            support[judged[row].case.classes] += judged[row].case.origin is not Origin.UNREVIEWED
        leader = max(rows, key=lambda row: (support[judged[row].case.classes], -findings[row].doubt))
        classes, other = judged[leader].case.classes, judged[leader].case.item
        for row in rows:
            finding = findings[row]
            if set(finding.classes) & set(classes):
                continue
            relation = "An edition or duplicate" if isinstance(other, Document) else "The same term"
            reason = f"{relation}, {other.public_id}, is classed {' | '.join(classes)}."
            majority = 1 - support[finding.classes] / (support[classes] + support[finding.classes] + 1)
            doubt = 1 - (1 - finding.doubt) * (1 - majority / 2)
            findings[row] = Finding(
                finding.item, finding.classes, classes, doubt, Fault.INCONSISTENT, reason, (other.id,)
            )


def audit(scheme: Scheme, judged: Sequence[Judged]) -> list[Finding]:
    """A finding for every case, most doubtful first."""
    slips = _Slips(scheme, judged)
    findings = [_by_precedents(one, slips) for one in judged]
    _by_editions(judged, findings)
    return sorted((_by_scheme(scheme, finding) for finding in findings), key=lambda finding: -finding.doubt)
