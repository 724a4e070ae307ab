"""What a cataloguer knows of the NLM Classification: form, age group, nursing and place."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from classmark.documents.sources.nlm_index import guide_index, section_of
from classmark.domain.items import Document
from classmark.domain.notations import nlm
from classmark.domain.table_g import place_of
from classmark.engine.arrays import Array
from classmark.knowledge.guide import Entry, general_twin

# By the names that `nlm.form_of` gives: the words that give a book's form away.
_FORMS = {
    "atlas": r"\w*atlas(?:es|ses)?|atlanten|pictorial works",
    "dictionary": r"dictionar(?:y|ies)|encyclopa?edi(?:as?|c)|\w*wörterbuch|\w*lexikon|enzyklopädie|glossary",
    "terminology": r"terminolog(?:y|ie)|nomen[ck]lature?|abbreviations",
    "history": r"history|historical|\w*geschichte",
    "study aid": r"(?:examinations?|test|review),? questions|questions (?:and|&) answers|q ?& ?a|outlines"
    r"|problems and exercises|programmed instruction|(?:board|exam|examination|case) review|review (?:for|of)"
    r"|self-assessment|study guides?|flash ?cards|mcqs|pretest|nclex|usmle|mrcp"
    r"|prüfungsfragen|aufgabensammlung|fragensammlung",
    "education": r"education|teaching|curriculum|ausbildung|studium",
    "handbook": r"handbooks?|pocket\w*|\w*taschenbuch|\w*leitfaden|checkliste|vade ?mecum",
    "laboratory manual": r"laboratory manuals?|protocols|praktikum|laborbuch",
    "law": r"laws?|legislation|legal|jurisprudence|\w*recht|\w*gesetz",
    "statistics": r"statistics|statistik",
    "directory": r"director(?:y|ies)|verzeichnis|adressbuch",
    "research": r"research|forschung",
    "profession": r"profession|careers?|vocational guidance|beruf",
    "equipment": r"equipment|instrumentation",
    "informatics": r"informatics|\w*informatik|data processing|datenverarbeitung|computing|computational",
    "essays": r"essays|lectures",
}
# The other forms' words are as often a book's subject, or only a manner of speaking.
_PLAIN_FORMS = ("atlas", "dictionary", "terminology", "history", "study aid", "directory", "law")
_SURENESS = np.array([1.0 if form in _PLAIN_FORMS else 0.6 for form in (*_FORMS, "")], np.float32)
_FORM_WORDS = re.compile(rf"\b(?:({')|('.join(_FORMS.values())}))\b")


class Group(NamedTuple):
    """People whose books leave the subject's schedule."""

    words: re.Pattern[str]
    # The beginnings of the LC and Dewey numbers for them.
    numbers: tuple[str, ...]
    letters: str
    # The class for each schedule's subjects.
    classes: str
    rule: str


_GROUPS = (
    Group(
        re.compile(
            r"\b(?:child(?:ren|hood)?|pa?ediatric\w*|infan(?:ts?|cy)|newborns?|neonat\w+|adolescen\w+|teenagers"
            r"|kind(?:er\w*|es\w+)?|pädiatri\w+|jugend\w*|säugling\w*)\b"
        ),
        ("RJ", "618.92"),
        "WS",
        "QU WS 115, QV WS 367, QZ QZ 275, WB WS 366, WC WS 200, WD WS 200, WE WS 270, WE WS 275, WF WS 280, "
        "WF WS 285, WG WS 290, WG WS 295, WH WS 300, WH WS 305, WI WS 310, WI WS 311, WJ WS 320, WJ WS 321, "
        "WK WS 330, WK WS 335, WL WS 340, WM WS 350, WN WN 240, WO WO 925, WP WS 360, WR WS 260, WR WS 265, "
        "WU WU 480, WW WW 600",
        "a work on children goes to the class for children",
    ),
    Group(
        re.compile(
            r"\b(?:(?<!middle )aged|elderly|older (?:people|adults?|patients?|persons)|old age|age?ing"
            r"|\w*geriatri\w+|geronto\w+|alter|altern|altenpflege)\b"
        ),
        ("RC952", "RC953", "618.97"),
        "WT",
        "QU WT 115, QV WT 166, WB WT 166, WM WT 150, WU WU 490, WW WW 620",
        "a work on the aged goes to the class for the aged",
    ),
    Group(
        re.compile(r"\b(?:nursing(?! homes?)|nurses?|nclex|(?:kranken)?pflege)\b"),
        ("RT", "610.73"),
        "WY",
        "QZ WY 156, WA WY 108, WC WY 153, WE WY 157.6, WF WY 163, WG WY 152.5, WH WY 152.5, WI WY 156.5, "
        "WJ WY 164, WK WY 155, WL WY 160.5, WM WY 160, WN WY 167, WO WY 161, WP WY 156.7, WQ WY 157, "
        "WR WY 154.5, WS WY 159, WT WY 152, WV WY 158.5, WW WY 158",
        "a work on nursing goes to WY, whatever the disease",
    ),
)
CHILDREN = _GROUPS[0]


def _form(entry: Entry) -> int:
    """The place in `_FORMS` of the form that the number stands for, where the guide agrees; else -1."""
    letters, start = section_of(entry.id)
    whole, dot, decimals = entry.id.partition(" ")[2].partition(".")
    form = nlm.form_of(f"{letters} {int(whole) - start}{dot}{decimals}" if start else entry.id)
    if form not in _FORMS or not re.search(_FORMS[form], f"{entry.topic} {entry.terms}".lower()):
        return -1
    return list(_FORMS).index(form)


class _Classes:
    """What the rules ask of each of the guide's classes."""

    def __init__(self) -> None:
        index = guide_index()
        entries = index.entries
        self.forms = np.array([_form(entry) for entry in entries])
        self.by_place = np.array([entry.table_g for entry in entries])
        twins = {general_twin(entry.id) for entry in entries if entry.table_g}
        self.placeless = np.array([entry.id in twins for entry in entries])
        self.letters = np.array([entry.id.partition(" ")[0] for entry in entries])
        topics = [entry.topic.lower() for entry in entries]
        self.groups = np.array(
            [(self.letters == g.letters) | [bool(g.words.search(topic)) for topic in topics] for g in _GROUPS]
        )
        # For each group: a column of each subject's schedule, and the column that its books go to.
        self.moves = [
            [
                (int(np.argmax(self.letters == move[:2])), index.columns[move[3:]])
                for move in group.classes.split(", ")
            ]
            for group in _GROUPS
        ]


_classes = cache(_Classes)


class _Facts(NamedTuple):
    """What a document says, with the words that say it."""

    title_forms: dict[int, str]
    subject_forms: dict[int, str]
    # For each group: the words, and how surely they make it the book's subject.
    groups: list[tuple[str, float]]
    place: bool

    @classmethod
    def of(cls, document: Document) -> "_Facts":
        title, subjects = (
            f"{document.title} : {document.subtitle}".lower(),
            " | ".join(document.subjects).lower(),
        )
        numbers = [n for system in guide_index().numbers.values() for n in system.of(document)]
        groups = []
        for group in _GROUPS:
            named = [found[0] for found in map(group.words.search, (title, subjects)) if found]
            named += [number for number in numbers if number.startswith(group.numbers)][:1]
            fields = 1 + bool(subjects) + bool(numbers)
            groups.append((named[0] if named else "", len(named) / fields))
        place = bool(
            document.places or place_of(document) or _place_in(f"{document.title} {document.subtitle}")
        )
        return cls(_forms_in(title), _forms_in(subjects), groups, place)


def _place_in(title: str) -> str:
    names = re.findall(r"\b(?=([A-ZÄÖ]\w+)( [A-Z]\w+)?)", title)
    return place_of(Document(subjects=tuple(name for one, two in names for name in (one + two, one))))


def _forms_in(text: str) -> dict[int, str]:
    return {(found.lastindex or 0) - 1: found[0] for found in _FORM_WORDS.finditer(text)}


def rule_tables(documents: Sequence[Document], scores: Array) -> dict[str, Array]:
    """Documents by the guide's classes. `scores` tell how well each class fits the subject alone."""
    index, classes = guide_index(), _classes()
    facts = [_Facts.of(document) for document in documents]
    named = np.zeros((2, len(facts), len(_FORMS) + 1), np.bool_)
    for row, found in enumerate(facts):
        named[0, row, list(found.title_forms)] = named[1, row, list(found.subject_forms)] = True
    in_title, in_subjects = (named * _SURENESS)[:, :, classes.forms]
    groups = np.array([[sure for _, sure in found.groups] for found in facts], np.float32).reshape(
        -1, len(_GROUPS)
    )
    # The schedule of the subject itself, apart from the book's form.
    schedule = np.sqrt(index.shares(scores * (classes.forms < 0)))
    moved = np.zeros_like(scores)
    for number, moves in enumerate(classes.moves):
        if len(rows := np.flatnonzero(groups[:, number])):
            shares = index.shares(scores[rows] * ~classes.groups[number] * (classes.forms < 0))
            for subject, column in moves:
                moved[rows, column] += shares[:, subject] * groups[rows, number]
    members = classes.groups.astype(np.float32)
    placed = np.array([[found.place] for found in facts], np.bool_).reshape(-1, 1)
    return {
        "rule_form_in_title": in_title * schedule,
        "rule_form_in_subjects": in_subjects * schedule,
        "rule_form_unnamed": (classes.forms >= 0) & (in_title + in_subjects == 0),
        "rule_group": groups @ members,
        "rule_group_class": moved,
        "rule_group_unnamed": (groups == 0).astype(np.float32) @ members > 0,
        "rule_place": placed & classes.by_place,
        "rule_place_unnamed": ~placed & classes.by_place,
        "rule_twin": ~placed & classes.placeless,
        "rule_twin_placed": placed & classes.placeless,
    }


def rule_reasons(document: Document, column: int) -> list[str]:
    classes, facts = _classes(), _Facts.of(document)
    reasons = []
    form = classes.forms[column]
    if word := facts.title_forms.get(form) or facts.subject_forms.get(form):
        reasons.append(
            f"“{word}” points to this form number, and in NLM a form number goes before the subject."
        )
    for group, members, (word, _) in zip(_GROUPS, classes.groups, facts.groups, strict=True):
        if word and members[column]:
            reasons.append(f"The record says “{word}”, and {group.rule}.")
    if facts.place and classes.by_place[column]:
        reasons.append("The record names a place, and Table G divides this number by place.")
    elif not facts.place and classes.placeless[column]:
        reasons.append(
            "The record names no place, so it takes this number and not the Table G number before it."
        )
    return reasons
