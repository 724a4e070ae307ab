"""What happens when keys come faster than the work behind them. No key here is waited for."""

import shutil
import sqlite3
from contextlib import closing, contextmanager

import pytest

from classmark.casebase import standings
from classmark.workflows.workspace import opened


def decided(path):
    with opened(path) as workspace:
        return [(d.item, d.classes) for d in standings.decisions(workspace.base, "nlm")]


@contextmanager
def locked(path):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        connection.execute("BEGIN EXCLUSIVE")
        yield


@pytest.fixture
def other(built_sample, tmp_path):
    """A second case-base, whose items have the same numbers as the open one's."""
    return tmp_path / shutil.copy(built_sample, tmp_path / "other.classmark")


def test_a_decision_goes_to_the_case_base_on_the_screen_while_another_opens(at_sample, other):
    user, first = at_sample, at_sample.desk.path
    shown = (user.review.queue.item, user.review.suggestions.chosen)
    with locked(other):
        user.desk.open(other)
        user.press("Return", wait=False)
    user.settle()
    assert user.desk.path == other
    assert (decided(first), decided(other)) == ([shown], [])


def test_a_dialog_does_not_outlive_its_case_base(at_sample, other):
    with locked(other):
        at_sample.desk.open(other)
        at_sample.press("Ctrl+B", wait=False)
        assert at_sample.dialog
    at_sample.settle()
    assert at_sample.dialog is None


def test_of_two_case_bases_asked_for_the_later_one_opens(user, other, tmp_path):
    last = tmp_path / "last.classmark"
    with locked(other):
        user.desk.open(other)
        user.desk.open(last, create=True)
    user.settle()
    assert user.desk.path == last


def test_a_decision_that_fails_after_its_case_base_was_closed_is_still_reported(at_sample):
    at_sample.desk.change(lambda workspace: workspace.scheme("no such scheme"), failed=lambda error: None)
    at_sample.press("Ctrl+W")
    assert "no such scheme" in str(at_sample.errors.pop())


@pytest.mark.parametrize("after", ["Return", "J", "S", "O", "Ctrl+L", "Ctrl+W"])
def test_enter_decides_the_item_in_sight_and_no_other(at_sample, after):
    user, path = at_sample, at_sample.desk.path
    shown = (user.review.queue.item, user.review.suggestions.chosen)
    user.press("Return", after, "Return", wait=False)
    user.settle()
    assert decided(path) == [shown]


@pytest.mark.parametrize("before", ["J", "Ctrl+L"])
def test_enter_decides_nothing_that_has_not_been_shown(at_sample, before):
    at_sample.press(before, "Return", wait=False)
    at_sample.settle()
    assert decided(at_sample.desk.path) == []


def test_undo_straight_after_enter_takes_back_that_decision(at_sample):
    user, item = at_sample, at_sample.review.queue.item
    before = user.desk.overview.undo
    user.press("Return", "Ctrl+Z", wait=False)
    user.settle()
    assert (decided(user.desk.path), user.desk.overview.undo, user.review.queue.item) == ([], before, item)
