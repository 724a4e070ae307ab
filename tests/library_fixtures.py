"""Fixtures that give a test a real case-base, and books to put in it."""

import csv
import random

import pytest

from classmark.casebase import items, standings
from classmark.domain.cases import Action, Decision
from classmark.workflows.importing import import_files
from classmark.workflows.review.deciding import decide
from classmark.workflows.workspace import Workspace

TOPICS = {
    "WG 370": ("616.129", "heart failure ventricle diuretics cardiac oedema"),
    "WG 340": ("616.132", "hypertension pressure arterial renin sodium vascular"),
    "WI 700": ("616.362", "liver cirrhosis hepatic bile jaundice portal"),
    "WL 385": ("616.853", "epilepsy seizures anticonvulsants cortex aura convulsions"),
}


class Library:
    """A real case-base, in which items go by their ids in files."""

    def __init__(self, path, curator="ann"):
        self.path = path
        self.workspace = Workspace.open(path, create=True, curator=curator)

    def table(self, name, rows):
        path = self.path.with_name(name)
        with path.open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, list(dict.fromkeys(key for row in rows for key in row)))
            writer.writeheader()
            writer.writerows(rows)
        return path

    def load(self, rows, name="records.csv", scheme=None, **options):
        import_files(self.workspace, [self.table(name, rows)], scheme, **options)

    def names(self, ids):
        found = items.public_ids(self.workspace.base, ids)
        return [found[item] for item in ids]

    def id(self, name):
        loaders = (items.documents, items.terms, items.occurrences)
        everything = (item for load in loaders for item in load(self.workspace.base).values())
        (found,) = (item.id for item in everything if item.public_id == name)
        return found

    def standing(self, name, scheme="nlm"):
        return standings.load(self.workspace.base, scheme).get(self.id(name))

    def decide(self, name, *classes, action=Action.ACCEPT, scheme=None, **fields):
        decide(self.workspace, scheme, [Decision(self.id(name), action, classes, **fields)])


@pytest.fixture
def open_library(tmp_path):
    libraries = []

    def opened(name, curator="ann"):
        libraries.append(Library(tmp_path / f"{name}.classmark", curator))
        return libraries[-1]

    yield opened
    for library in libraries:
        library.workspace.close()


@pytest.fixture
def library(open_library):
    return open_library("ours")


@pytest.fixture
def books():
    """Makes rows whose words and DDC tell their class, which goes round the topics in turn."""

    def made(prefix, count, classed=True):
        chance, rows = random.Random(prefix), []
        for number in range(count):
            class_id, (ddc, words) = list(TOPICS.items())[number % len(TOPICS)]
            title = f"{' '.join(chance.sample(words.split(), 3))} {prefix}x{number}"
            rows.append({"id": f"{prefix}{number}", "title": title, "ddc": ddc, "class": class_id * classed})
        return rows

    return made
