import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel, QPushButton

from classmark.cli.main import run_command
from classmark.domain.items import Document
from classmark.ui.knowledge.installer import Installer
from classmark.ui.knowledge.text_view import ConceptText
from classmark.workflows.library.concepts import WAITING, topics_of

ABSTRACTS = """id,title,abstract,class
1,Pumps,Cardiac failure in diabetes mellitus type 2.,C14
2,Valves,Heart failure and more heart failure.,C14
3,Growths,A tumour with heart failure.,C04|C14
4,Lumps,Tumors and AIDS.,C04
5,Waiting,😀 <b>Cardiac failure</b> & a tumour with fever and cough and influenza in wards.,
6,Next,A tumour.,
"""


@pytest.fixture
def reader(user, tmp_path):
    (tmp_path / "a.csv").write_text(ABSTRACTS, encoding="utf-8")
    run_command(
        ["import", str(tmp_path / "a.classmark"), str(tmp_path / "a.csv"), "--scheme", "mesh-diseases"]
    )
    user.open(tmp_path / "a.classmark")
    return user


def text_view(user):
    return user.review.findChild(ConceptText)


def runs(view, wanted):
    """The stretches of the waiting abstract's text whose format is as wanted."""
    block = view.document().find("with fever").block()
    fragments = [each.fragment() for each in block.begin()]
    return [fragment.text() for fragment in fragments if wanted(fragment.charFormat())]


def facets(rows):
    return {facet.key: facet.documents for facet in rows.rows}


def test_one_phrase_joins_its_article_and_its_descriptor(with_mesh, with_wikipedia):
    topics = {topic.name: topic for topic in topics_of("Influenza, fever, a cough and heart failure")}
    assert [concept.name for concept in topics["Influenza"].concepts] == ["Influenza", "Influenza, Human"]
    assert (topics["Heart Failure"].relevance, topics["Heart Failure"].spans) == (None, ((30, 43),))
    assert "Heart" not in topics


def test_concepts_are_highlighted_and_markup_stays_text(with_mesh, reader):
    view = text_view(reader)
    assert "😀 <b>Cardiac failure</b> & a tumour" in view.toPlainText()
    assert runs(view, lambda style: style.isAnchor()) == ["Cardiac failure", "tumour", "influenza"]
    assert "Heart Failure ×1" in view.toPlainText().replace("\xa0", " ")


def test_what_speaks_for_the_class_is_underlined_also_through_an_ancestor(with_mesh, reader):
    view = text_view(reader)
    view.show_cues([("Cardiovascular Diseases", 1.0), ("“Ward”", 0.5)])
    assert runs(view, lambda style: style.fontUnderline()) == ["Cardiac failure", "wards"]


def test_an_install_shows_at_once_in_the_open_abstract(reader, mesh_file):
    assert "Install MeSH or Wikipedia" in text_view(reader).toPlainText()
    Installer.of(reader.desk).install("mesh", [mesh_file])
    reader.settle()
    assert "tumour" in runs(text_view(reader), lambda style: style.isAnchor())


def test_a_click_opens_the_card_and_the_review_keys_still_work(with_mesh, reader):
    view = text_view(reader)
    place = view.cursorRect(view.document().find("tumour")).center() - QPoint(8, 0)
    QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=place)
    assert "About Neoplasms." in [label.text() for label in view.card.findChildren(QLabel)]
    reader.press("Escape", "Return")
    assert "A tumour." in view.toPlainText()


def test_the_keyboard_walks_the_cards_and_on_to_their_documents(with_mesh, reader):
    view = text_view(reader)
    view.setFocus()
    reader.press("Right")
    assert view.card.accessibleName() == "Heart Failure"
    view.card.stepped.emit(1)
    assert view.card.accessibleName() == "Neoplasms"
    reader.click(view.card.findChildren(QPushButton)[-1])
    page = reader.window.area.current
    assert facets(page.category_rows) == {"": 4, WAITING: 2, "C04": 2, "C14": 1}
    assert len(page.document_rows.keys) == 4


def test_categories_and_concepts_narrow_each_other(with_mesh, reader):
    reader.desk.go("concepts")
    reader.settle()
    page = reader.window.area.current
    assert facets(page.category_rows) == {"": 6, WAITING: 2, "C04": 2, "C14": 3}
    page.categories.select(1)
    reader.settle()
    assert page.text.toPlainText().startswith("Waiting")
    page.categories.select(3)
    reader.settle()
    assert list(facets(page.concept_rows).items())[:2] == [("", 3), ("Heart Failure", 3)]
    page.concepts.select(1)
    reader.settle()
    assert page.text.toPlainText().startswith("Valves")
    page.search.setFocus()
    reader.type("diab")
    assert list(facets(page.concept_rows)) == ["", "Heart Failure", "Diabetes Mellitus, Type 2"]


def test_enter_opens_a_listed_document_for_review(with_mesh, reader):
    reader.desk.go("concepts")
    reader.settle()
    reader.window.area.current.documents.setFocus()
    reader.press("Down", "Return")
    assert reader.window.area.current is reader.review
    assert "more heart failure" in text_view(reader).toPlainText()


def test_a_decision_joins_the_browser_and_an_undo_leaves_it(with_mesh, reader):
    def classified():
        reader.desk.go("concepts")
        reader.settle()
        counts = facets(reader.window.area.current.category_rows)
        reader.desk.go("review")
        reader.settle()
        return counts[""] - counts[WAITING]

    assert classified() == 4
    reader.press("Return")
    assert classified() == 5
    reader.press("Ctrl+Z")
    assert classified() == 4
    reader.press("Ctrl+Z")
    reader.desk.go("concepts")
    reader.settle()
    assert reader.window.area.current.placeholder.empty.title.text() == "There are no documents yet"


def test_the_browser_says_what_it_needs(reader):
    reader.desk.go("concepts")
    reader.settle()
    empty = reader.window.area.current.placeholder.empty
    assert empty.title.text() == "No concepts are installed"
    reader.click(empty.button)
    assert reader.dialog.windowTitle() == "Knowledge"


def test_a_text_without_concepts_is_shown_as_it_is(with_mesh, reader):
    view = text_view(reader)
    view.show_document(Document(text="Nothing\nknown"))
    reader.settle()
    assert view.toPlainText().split() == ["Nothing", "known"]
