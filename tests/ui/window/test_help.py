"""The manual in the window."""

import re

import pytest
from PySide6.QtCore import QUrl

from classmark.ui import manual


@pytest.mark.parametrize("place", sorted({*manual.CONTENTS, *manual.PLACES.values()}))
def test_every_place_that_help_opens_is_in_the_manual(place):
    name, _, anchor = place.partition("#")
    headings = re.findall(r"^#+ (.+)", (manual.FOLDER / f"{name}.md").read_text(encoding="utf-8"), re.M)
    assert not anchor or anchor in map(manual.anchor_of, headings)


def test_f1_opens_the_page_for_the_screen_or_the_dialog_in_front(at_sample):
    at_sample.press("F1")
    assert at_sample.dialog.text.toPlainText().startswith("The review screen")
    at_sample.press("Escape", "Ctrl+,", "F1")
    shown = at_sample.window.findChild(manual.Manual).text
    assert shown.textCursor().block().text() == "Preferences" and shown.verticalScrollBar().value() > 0


def test_links_are_followed_and_words_are_found_on_other_pages(user):
    user.trigger("manual")
    shown = user.dialog
    shown.text.anchorClicked.emit(QUrl("methods/../command-line.md"))
    assert shown.contents.currentItem().text() == "The command line"
    shown.search.setFocus()
    user.type("gaps between the panels")
    user.press("Return")
    assert (shown.text.page.name, shown.text.textCursor().selectedText()) == (
        "review.md",
        shown.search.text(),
    )
