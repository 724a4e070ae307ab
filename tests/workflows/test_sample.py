import csv

import pytest

from classmark.domain.cases import Action, Decision
from classmark.domain.items import Occurrence
from classmark.domain.places import resource
from classmark.workflows.review.deciding import decide
from classmark.workflows.review.suggesting import advise, waiting
from classmark.workflows.sample import is_sample, sample_path
from classmark.workflows.workspace import opened


@pytest.mark.parametrize(("name", "scheme"), [("records", "nlm"), ("abstracts", "mesh-diseases")])
def test_each_scheme_queues_its_own_items_with_easy_and_hard_ones(name, scheme):
    with resource("sample", f"{name}-answers.csv").open(encoding="utf-8") as file:
        answers = {row["id"]: row["class"] for row in csv.DictReader(file)}
    with opened(sample_path()) as workspace:
        advised = list(advise(workspace, scheme, waiting(workspace, scheme)))
    assert {item.public_id for item, _ in advised} == answers.keys()
    first = [(answers[item.public_id], s) for item, advice in advised for s in advice.suggestions[:1]]
    assert 0.6 * len(answers) <= sum(s.class_id == answer for answer, s in first) < len(answers)
    assert 0.15 < sum(s.confidence < 0.9 for _, s in first) / len(answers) < 0.85


def test_the_waiting_terms_stand_in_their_sentences_and_are_suggested_well():
    with resource("sample", "terms.csv").open(encoding="utf-8") as file:
        names = {row["id"]: row["term"].lower() for row in csv.DictReader(file)}
    with resource("sample", "terms-answers.csv").open(encoding="utf-8") as file:
        answers = {names[row["id"]]: row["class"] for row in csv.DictReader(file)}
    with opened(sample_path()) as workspace:
        advised = list(advise(workspace, "umls", waiting(workspace, "umls")))
    assert all(isinstance(item, Occurrence) for item, _ in advised)
    first = {item.name.lower(): advice.suggestions[0].class_id for item, advice in advised}
    assert first.keys() == answers.keys()
    assert len(first.items() & answers.items()) >= 0.6 * len(answers)


def test_the_sample_keeps_decisions_until_it_is_wanted_afresh(tmp_path):
    with opened(sample_path()) as workspace:
        queue = waiting(workspace, "nlm")
        decide(workspace, "nlm", [Decision(queue[0], Action.ACCEPT, ("WG 370",))])
    with opened(sample_path()) as workspace:
        assert waiting(workspace, "nlm") == queue[1:]
    with opened(sample_path(afresh=True)) as workspace:
        assert waiting(workspace, "nlm") == queue
    assert is_sample(sample_path())
    assert not is_sample(tmp_path / sample_path().name)
