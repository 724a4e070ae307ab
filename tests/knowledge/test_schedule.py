import json

import pytest

from classmark.domain.errors import ClassmarkError
from classmark.knowledge.schedule import open_schedule
from classmark.workflows.library import knowledge
from classmark.workflows.workspace.known_schemes import built_in


def captions(class_id):
    scheme = built_in("nlm")
    return tuple(map(scheme.label, (*scheme.ancestors(class_id), class_id)))


def node(label, *children):
    return {"label": label, "children": children}


@pytest.fixture
def outline(tmp_path):
    heart = node(
        "WG200 - WG460 Heart",
        node("WG330.5 - Specific arrhythmias, A-Z"),
        node("WG330.5.T2 - Tachycardia"),
        node("WG370 - Congestive heart failure"),
    )
    internal = node(
        "RC31 - RC1245 Internal medicine", node("RC666 - RC701 Circulation"), node("RC702 - Other")
    )
    tree = node(
        "* - ROOT",
        node("R - Medicine", internal),
        node("W - Health Sciences", node("WG1 - WG700 Cardiovascular System", heart)),
    )
    path = tmp_path / "lcc_callnums.json"
    path.write_text(json.dumps(tree))
    return path


def test_the_schedules_own_tree_is_the_hierarchy(outline):
    assert knowledge.add("nlm", [outline]).contents == "3 classes"
    schedule = open_schedule()
    assert built_in("nlm").ancestors("WG 330.5.T2") == ("WG", "WG 200-460", "WG 330.5")
    assert captions("WG 370") == ("Cardiovascular System", "Heart", "Congestive heart failure")
    assert schedule.groups == {"WG 200-460"}


def test_an_unlisted_class_is_placed_by_its_number(outline):
    knowledge.add("nlm", [outline])
    parents = [
        open_schedule().parent(class_id) for class_id in ("WG 310", "WG 460.5", "WG 461", "WG 330.5.A5", "x")
    ]
    assert parents == ["WG 200-460", "WG 200-460", "WG", "WG 330.5", ""]


def test_an_lc_number_gets_the_outlines_captions(outline):
    knowledge.add("nlm", [outline])
    assert open_schedule().lc_captions("RC681.A2") == ("Medicine", "Internal medicine", "Circulation")
    assert open_schedule().lc_captions("RC 702") == ("Medicine", "Internal medicine", "Other")


def test_a_table_updates_the_captions_and_joins_the_tree(outline, tmp_path):
    table = tmp_path / "mine-2019.csv"
    table.write_text(
        "notation,caption\nWG370,Heart failure\nWG 310,Infarction\nWZ 80.5.O6,Asian\nWZ 80.5,Groups\n"
    )
    knowledge.add("nlm", [table, outline])
    assert captions("WG 370")[1:] == ("Heart", "Heart failure")
    assert captions("WG 310")[1:] == ("Heart", "Infarction")
    assert built_in("nlm").ancestors("WZ 80.5.O6") == ("WZ", "WZ 80.5")


@pytest.mark.parametrize(
    "content", ['{"label": 3}', '{"label": "* - ROOT", "children": []}', "id,label\nC01,x\n"]
)
def test_a_file_without_nlm_classes_is_refused(tmp_path, content):
    path = tmp_path / "other.txt"
    path.write_text(content)
    with pytest.raises(ClassmarkError, match=r"other\.txt"):
        knowledge.add("nlm", [path])


def test_the_published_file(shared_data):
    knowledge.add("nlm", [shared_data / "knowledge" / "lcc_callnums.json"])
    schedule = open_schedule()
    assert schedule.parent("WB 141.4") == "WB 141-143"
    assert schedule.lc_captions("HD 58.82")[-1] == "Management. Industrial management"
    known = {entry.id for entry in schedule.classes}
    assert all(entry.parent in known for entry in schedule.classes if " " in entry.id)
