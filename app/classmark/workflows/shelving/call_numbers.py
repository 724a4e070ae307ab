"""The whole call number that goes with an accepted class."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from classmark.casebase import items, standings
from classmark.casebase.shelf import from_fields, in_class
from classmark.domain.call_number import CallNumber, ClassShelf, bearing_on, parts_of
from classmark.domain.cases import Action, Decision, Standing
from classmark.domain.items import Document
from classmark.domain.scheme import Scheme
from classmark.domain.table_g import Place
from classmark.formats.marc.class_fields import NOTATION_TAGS
from classmark.knowledge import guide
from classmark.workflows.shelving.policy import is_known, is_shelved, policy_of, table_g
from classmark.workflows.workspace import Workspace


@dataclass(frozen=True, slots=True)
class Proposal:
    call_number: CallNumber
    # As it is stored. A number that the book has already keeps its spelling.
    text: str
    # Whether the class is arranged by Table G, so that a place is wanted.
    takes_place: bool = False
    remark: str = ""
    # The whole number that came with the record, such as NLM's, where its cutter or year differs.
    supplied: str = ""
    supplied_parts: CallNumber | None = None
    places: Sequence[Place] = ()


def _parts(scheme: Scheme, call_number: str) -> CallNumber | None:
    return parts_of(call_number, scheme.resolve(call_number) or "") if call_number else None


def call_number_in(scheme: Scheme, typed: str) -> str:
    """The whole call number, if the text holds more than a class."""
    if typed in scheme.classes:
        return ""
    parts = _parts(scheme, typed.strip("[] ")) if is_shelved(scheme) and " - " not in typed else None
    if parts is None or parts == CallNumber(parts.class_id):
        return ""
    # Whoever types `wg 370 h436 2020` means a capital.
    first, space, rest = parts.rest.partition(" ")
    if not parts.cutter and first[:1].islower() and first[1:2].isdigit():
        return str(replace(parts, rest=first[0].upper() + first[1:] + space + rest))
    return str(parts)


class Shelver:
    """Gives books their numbers one after another, each among those before it."""

    def __init__(self, workspace: Workspace, scheme: Scheme, ids: Collection[int]) -> None:
        self._base, self._scheme = workspace.base, scheme
        self._policy, self.table = policy_of(workspace, scheme), table_g(workspace)
        self._standings = standings.load(self._base, scheme.name, ids)
        self._shelves: dict[str, ClassShelf] = {}
        self._alone = len(ids) == 1
        # Another library's numbers, which are only on offer where this one makes its own differently.
        self.foreign: dict[int, str] = {}
        proposed = {i: s.proposed_call_number for i, s in self._standings.items() if s.proposed_call_number}
        if proposed and is_known(workspace, scheme):
            for item in from_fields(self._base, proposed, NOTATION_TAGS):
                if (parts := _parts(scheme, proposed[item])) and not self._policy.allows(parts):
                    self.foreign[item] = proposed[item]

    def shelf(self, document: Document, class_id: str) -> ClassShelf:
        """For one book alone, only the few records that bear on its number are loaded."""
        if class_id not in self._shelves:
            rows = in_class(self._base, self._scheme.name, class_id)
            wanted = bearing_on(document, class_id, rows) if self._alone else (row[0] for row in rows)
            books = items.documents(self._base, wanted)
            self._shelves[class_id] = ClassShelf(class_id, ((books.get(row[0]), row[1]) for row in rows))
        return self._shelves[class_id]

    def takes_place(self, class_id: str) -> bool:
        return self._scheme.notation == "nlm" and self._policy.place and guide.takes_place(class_id)

    def present(self, document: Document, class_id: str) -> str:
        """The number that the book has, or that a file or a colleague gave it with this class."""
        standing = self._standings.get(document.id) or Standing(document.id)
        proposed = "" if document.id in self.foreign else standing.proposed_call_number
        numbers = [number for number in (standing.call_number, proposed) if number]
        return min(numbers, key=lambda number: self._scheme.resolve(number) != class_id, default="")

    def number(self, document: Document, class_id: str, given: str = "") -> str:
        """`given`, or else the book's present number, is kept; under another class, all but its class is."""
        present, shelf = self.present(document, class_id), self.shelf(document, class_id)
        text = given or present
        old = _parts(self._scheme, text) or parts_of(text, class_id)
        if old and old.class_id == class_id:
            own = old == _parts(self._scheme, present)
            return (
                text if own or not old.item_part or not shelf.has(old) else str(shelf.unique(old, document))
            )
        if given and not old:
            return given
        place = ""
        if self.takes_place(class_id):
            found = self.table.place_of(document)
            place = old.place if old and old.place else found.code if found else ""
        if old and old.item_part:
            return str(shelf.unique(replace(old, class_id=class_id, place=place), document))
        policy = replace(self._policy, prefix=old.prefix) if old and old.prefix else self._policy
        return str(shelf.new_number(document, policy, place))

    def shelve(self, document: Document, class_id: str, given: str = "") -> str:
        """Its number, which the books after it must then reckon with."""
        text = self.number(document, class_id, given)
        self.shelf(document, class_id).add(document, text)
        return text


def with_call_numbers(
    workspace: Workspace, scheme: str | Scheme, decisions: Sequence[Decision]
) -> list[Decision]:
    """The decisions, with a whole call number in each that gives a document its class."""
    target = scheme if isinstance(scheme, Scheme) else workspace.scheme(scheme)
    assigning = [at for at, d in enumerate(decisions) if d.action in (Action.ACCEPT, Action.CORRECT)]
    completed = list(decisions)
    if not assigning or not is_shelved(target):
        return completed
    books = items.documents(workspace.base, [decisions[at].item for at in assigning])
    shelver = Shelver(workspace, target, books)
    # Numbers that a person gave come first, so that none that is made can take their place.
    for at in sorted(assigning, key=lambda at: not decisions[at].call_number):
        decision = decisions[at]
        if decision.item in books and decision.classes:
            text = shelver.shelve(books[decision.item], decision.classes[0], decision.call_number)
            bare = text == decision.classes[0] and not decision.call_number
            completed[at] = replace(decision, call_number="" if bare else text)
    return completed


def propose_call_number(
    workspace: Workspace, scheme: str | None, document: Document, class_id: str
) -> Proposal:
    """The number that accepting this class would give, with what a cataloguer should know of it."""
    target = workspace.scheme(scheme)
    if not is_shelved(target):
        return Proposal(CallNumber(class_id), "")
    shelver = Shelver(workspace, target, [document.id])
    shelf = shelver.shelf(document, class_id)
    edition = None if shelver.present(document, class_id) else shelf.other_edition(document)
    text = shelver.number(document, class_id)
    number = parts_of(text, class_id) or CallNumber(class_id)
    takes_place, place = shelver.takes_place(class_id), shelver.table.of_code(number.place)
    remark = ""
    if takes_place and not number.place:
        twin = guide.general_twin(class_id)
        remark = "This class needs a place, and the headings name none that Table G has."
        remark += f" A work with no place goes to {twin}." if twin else ""
    elif place and not place.confirmed:
        remark = f"{place.code} for {place.name} is unconfirmed; check it against NLM's Table G."
    elif edition and edition.cutter == number.cutter:
        remark = f"The cutter is that of the edition at {edition}."
    notations = [value for system, value in document.notations if system == target.notation]
    offered = [
        (found, parts)
        for found in (shelver.foreign.get(document.id, ""), document.supplied_call_number, *notations)
        if (parts := _parts(target, found)) and parts.cutter and parts.item_part != number.item_part
    ]
    # A volume of a series has the series' number first.
    supplied, parts = min(offered, key=lambda pair: pair[1].class_id != class_id, default=("", None))
    return Proposal(number, text, takes_place, remark, supplied, parts, shelver.table.places)
