"""How the library makes its call numbers: its policy, and its corrections to Table G."""

import json
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from functools import lru_cache
from pathlib import Path
from weakref import WeakKeyDictionary

from classmark.casebase import exports, files, items, settings
from classmark.casebase.shelf import imports_stamp, latest_imported
from classmark.casebase.store import Step
from classmark.domain.call_number import CLASS_ONLY, CallNumber, Cutter, Policy, guess_policy, parts_of
from classmark.domain.errors import ClassmarkError
from classmark.domain.scheme import Kind, Scheme
from classmark.domain.table_g import CODE, TableG
from classmark.formats.place_codes import read_place_codes
from classmark.workflows.workspace import Workspace

_SAMPLE = 1000
# A guess that rests on fewer call numbers is not worth holding on to.
_ENOUGH = 20
_TABLE_G = "table g"
# A bare class in such a field is the whole call number; in 060 or a column named "class" it says nothing.
_CALL_NUMBER_FIELD = re.compile(r"^(?:09\d|852|9\d\d|209A)|call.?n|shelf.?mark|signatur", re.IGNORECASE)
_DEFAULTS = {"nlm": Policy(), "lcc": Policy(work_mark=False), "ddc": CLASS_ONLY, "rvk": CLASS_ONLY}


@dataclass(frozen=True, slots=True)
class Guess:
    policy: Policy
    # How many of the library's own call numbers it rests on; with none, it is the scheme's custom.
    evidence: int


_GUESSES: WeakKeyDictionary[Workspace, dict[str, tuple[tuple[int, int], Guess]]] = WeakKeyDictionary()


def is_shelved(scheme: Scheme) -> bool:
    """Whether the scheme's classes begin call numbers."""
    return scheme.notation in _DEFAULTS and scheme.kind is not Kind.TERMS


def shelved_scheme(workspace: Workspace, name: str | None) -> Scheme:
    scheme = workspace.scheme(name, Kind.DOCUMENTS)
    if not is_shelved(scheme):
        raise ClassmarkError(
            f"The classes of {scheme.name} begin no call numbers; NLM, LC, Dewey and RVK ones do."
        )
    return scheme


def guessed(workspace: Workspace, scheme: Scheme) -> Guess:
    """From imported call numbers alone: those that Classmark made would only confirm the guess."""
    guesses, stamp = _GUESSES.setdefault(workspace, {}), imports_stamp(workspace.base)
    if scheme.name not in guesses or guesses[scheme.name][0] != stamp:
        fields = filter(_CALL_NUMBER_FIELD.search, exports.class_fields(workspace.base, scheme.name))
        numbers = {
            item: parts_of(number, class_id) or CallNumber(class_id)
            for item, class_id, number in latest_imported(workspace.base, scheme.name, fields, _SAMPLE)
        }
        shelf = [(book, numbers[item]) for item, book in items.documents(workspace.base, numbers).items()]
        policy = guess_policy(shelf) if shelf else _DEFAULTS.get(scheme.notation, CLASS_ONLY)
        guesses[scheme.name] = stamp, Guess(policy, len(numbers))
    return guesses[scheme.name][1]


def _key(scheme: Scheme) -> str:
    return f"call numbers/{scheme.name}"


def chosen(workspace: Workspace, scheme: Scheme) -> Policy | None:
    """The policy that the case-base keeps: one that was set, or a guess that books were numbered by."""
    stored = json.loads(settings.get(workspace.base, _key(scheme)) or "null")
    return stored and replace(Policy(**stored), cutter=Cutter(stored["cutter"]))


def policy_of(workspace: Workspace, scheme: Scheme) -> Policy:
    return chosen(workspace, scheme) or guessed(workspace, scheme).policy


def is_known(workspace: Workspace, scheme: Scheme) -> bool:
    """Whether the policy is the library's, and not just the scheme's custom."""
    return bool(chosen(workspace, scheme) or guessed(workspace, scheme).evidence)


def is_own_field(workspace: Workspace, scheme: Scheme, field: str) -> bool:
    """Whether the numbers that a file has in this field are those on the library's spines."""
    return bool(_CALL_NUMBER_FIELD.search(field)) or exports.class_fields(workspace.base, scheme.name) == [
        field
    ]


def keep_guess(workspace: Workspace, step: Step, scheme: Scheme) -> None:
    """Once a book is numbered by it, a later file with another library's numbers must not change it."""
    if not chosen(workspace, scheme) and (guess := guessed(workspace, scheme)).evidence >= _ENOUGH:
        settings.put(step, _key(scheme), json.dumps(asdict(guess.policy)))


def set_policy(workspace: Workspace, scheme: Scheme, policy: Policy | None) -> None:
    """None returns to the guess. Call numbers that exist stay as they are."""
    if policy:
        policy = replace(policy, prefix=" ".join(policy.prefix.split()))
        example = str(CallNumber("WG 370", cutter="M85", prefix=policy.prefix))
        if scheme.notation == "nlm" and scheme.resolve(example) != "WG 370":
            raise ClassmarkError(f"“{policy.prefix}” cannot be a prefix: it would be read as the class.")
    if policy != chosen(workspace, scheme):
        with workspace.step("Change how call numbers are made") as step:
            settings.put(step, _key(scheme), json.dumps(policy and asdict(policy)))


@lru_cache(maxsize=4)
def _table(corrections: str) -> TableG:
    return TableG(json.loads(corrections or "{}"))


def table_g(workspace: Workspace) -> TableG:
    return _table(settings.get(workspace.base, _TABLE_G))


def correct_places(workspace: Workspace, codes: Mapping[str, str]) -> None:
    """Give places their codes, by name. An empty code takes a correction back."""
    codes = {" ".join(name.split()): code.strip().upper() for name, code in codes.items()}
    for name, code in codes.items():
        if not name:
            raise ClassmarkError(f"The code {code} has no place.")
        if code and not CODE.fullmatch(code):
            raise ClassmarkError(f"“{code}” for {name} is no Table G code, which looks like GG4 or HA15.")
    with workspace.step("Correct Table G") as step:
        before = json.loads(settings.get(workspace.base, _TABLE_G) or "{}")
        renamed = {name.casefold() for name in codes}
        kept = {name: code for name, code in before.items() if name.casefold() not in renamed}
        settings.put(step, _TABLE_G, json.dumps({k: v for k, v in (kept | codes).items() if v}))


def load_places(workspace: Workspace, path: Path) -> int:
    codes = read_place_codes(path)
    correct_places(workspace, codes)
    files.remember(workspace.base, path)
    return len(codes)
