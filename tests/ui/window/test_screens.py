"""Every page and dialog names its controls for screen readers, and fits a small screen."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAccessible
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QWidget,
)

from classmark.domain.places import resource
from classmark.ui import theme
from classmark.ui.actions import ENTRIES
from classmark.ui.knowledge.dialog import offer_knowledge
from classmark.ui.pages import PAGES

# What 1366x768 at 150% leaves of the screen beside a task bar and a title bar, in lines of text. Lines,
# because the fonts of one system are not those of another.
ROOM_IN_LINES = QSize(60, 29)
_COMPOUND = (QComboBox, QAbstractSpinBox, QLineEdit, QAbstractItemView)


def controls(screen):
    """Hidden ones too, since they come into sight in other states."""
    for widget in screen.findChildren(QWidget):
        is_control = widget.focusPolicy() & Qt.FocusPolicy.TabFocus or isinstance(widget, QAbstractButton)
        part_of_another = isinstance(widget.parent(), _COMPOUND) or isinstance(widget, QHeaderView)
        unused = isinstance(widget, QAbstractButton) and not widget.isVisible()
        if is_control and widget.window() is screen.window() and not (part_of_another or unused):
            yield widget


def faults_of(name, screen):
    for widget in controls(screen):
        spoken = QAccessible.queryAccessibleInterface(widget).text(QAccessible.Text.Name)
        # On Linux a drop-down gives its value in place of the name that it was given.
        if not (widget.accessibleName() if isinstance(widget, QComboBox) else spoken):
            yield f"{name}: a {type(widget).__name__} in a {type(widget.parent()).__name__} has no name"
    needed = screen.minimumSizeHint().expandedTo(screen.minimumSize())
    if needed.boundedTo(ROOM_IN_LINES * theme.metrics().height()) != needed:
        yield f"{name}: needs {needed.width()}x{needed.height()}"


def term_dialogs(user):
    user.desk.go("terms")
    user.settle()
    page = user.window.area.current
    for name in ("edit", "link", "merge", "split"):
        page.perform(name)
        yield f"{name} a term"
    page.termbase.propose_merges()
    yield "proposed merges"


def screens(user, tmp_path):
    """Brings each screen to the front in turn, and gives its name."""
    for scheme in ("umls", "mesh-diseases", "nlm"):
        user.desk.set_scheme(scheme)
        for page in PAGES if scheme != "mesh-diseases" else PAGES[:1]:
            user.desk.go(page.name)
            yield f"{page.name} of {scheme}"
        if scheme == "umls":
            yield from term_dialogs(user)
    for page, opening in (("browse", "move_button"), ("browse", "edit_button")):
        user.desk.go(page)
        user.settle()
        getattr(user.window.area.current, opening).click()
        yield opening
    user.desk.go("review")
    user.settle()
    for name in ("call_number", "full_record", "schedule", "manual"):
        user.desk.trigger(name)
        yield name
    for name in (name for name, entry in ENTRIES.items() if entry.dialog):
        user.desk.trigger(name)
        yield name
    user.trigger("schemes")
    user.dialog.new.click()
    yield "new class"
    yield "schemes"
    user.drop(resource("sample", "records.csv"))
    yield "import"
    user.desk.close()
    yield "start"
    user.desk.open(tmp_path / "new.classmark", create=True)
    yield "empty"
    user.desk.trigger("add_book")
    yield "add_book"
    user.drop(resource("sample", "terms.csv"))
    user.dialog.go.click()
    yield "report of an import"
    offer_knowledge(user.desk, user.window)
    yield "offer of knowledge"


def test_every_screen_names_its_controls_and_fits_a_small_screen(at_sample, tmp_path):
    user, faults = at_sample, []
    for name in screens(user, tmp_path):
        user.settle()
        faults += faults_of(name, user.dialog or user.window)
        if user.dialog:
            user.dialog.reject()
            user.settle()
    assert not faults, "\n".join(faults)
