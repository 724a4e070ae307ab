"""From probabilities of classes to advice."""

from collections import defaultdict
from collections.abc import Sequence

from classmark.domain.scheme import Scheme
from classmark.domain.suggestions import Advice, Doubt, Suggestion

# Above this the first class is sure enough to need no comment.
_SURE = 0.6
_BROADER_SURE = 0.75


def advise(scheme: Scheme, ranked: Sequence[Suggestion], top: int, several: bool, similar: bool) -> Advice:
    """`ranked` holds every candidate, best first. `similar` says whether any precedent or caption is near."""
    shown = tuple(ranked[:top])
    if not ranked or not similar:
        return Advice(shown, Doubt.NOTHING_SIMILAR)
    first = ranked[0].confidence
    if several or first >= _SURE:
        return Advice(shown)
    close = len(ranked) > 1 and ranked[1].confidence > 0.7 * first
    return Advice(shown, Doubt.TOO_CLOSE if close else None, _broader(scheme, ranked))


def _broader(scheme: Scheme, ranked: Sequence[Suggestion]) -> Suggestion | None:
    """The narrowest class above the first whose candidates together are sure."""
    mass: dict[str, float] = defaultdict(float)
    for suggestion in ranked:
        for class_id in (*scheme.ancestors(suggestion.class_id), suggestion.class_id):
            mass[class_id] += suggestion.confidence
    for class_id in reversed(scheme.ancestors(ranked[0].class_id)):
        if mass[class_id] >= _BROADER_SURE:
            return Suggestion(class_id, min(mass[class_id], 1.0))
    return None
