"""Labels, the shelf list and the policy, with real keys. The printer is Qt's own, printing to a file."""

from contextlib import closing

import pypdfium2
import pytest
from PySide6.QtPrintSupport import QPrinter

from classmark.ui.shelving import labels, printing, shelf_list
from classmark.ui.shelving.policy import PolicyDialog
from classmark.workflows.importing import import_files
from classmark.workflows.workspace import opened
from format_samples import marc, marc_record, saved


@pytest.fixture
def cataloguer(user, tmp_path):
    author = "100 1# $aMüller, Jo"
    old = marc_record("1", "Heart failure", author, "096 ## $aWG 370$bM85h 2001")
    new = marc_record("2", "Heart failure", author, "264 #1 $c2024", "590 ## $a<b>Gift")
    with opened(tmp_path / "a.classmark", create=True) as workspace:
        import_files(workspace, [saved(tmp_path, marc(old, new), "in.mrc")])
    user.open(tmp_path / "a.classmark")
    return user


@pytest.fixture
def paper(monkeypatch, tmp_path):
    """What the printer has put out, as each page's text and the box round it in points."""
    path = tmp_path / "printed.pdf"

    def open_printer(name):
        printer = QPrinter(QPrinter.PrinterMode.HighResolution)
        printer.setOutputFileName(str(path))
        return printer

    def printed():
        with closing(pypdfium2.PdfDocument(path.read_bytes())) as pdf:
            texts = [(page.get_height(), page.get_textpage()) for page in pdf]
            return [
                (" ".join(text.get_text_bounded().split()), (box[0], height - box[3]))
                for height, text in texts
                for box in [text.get_charbox(0)]
            ]

    monkeypatch.setattr(printing, "open_printer", open_printer)
    for module in (labels, shelf_list):
        monkeypatch.setattr(module, "printers", lambda: ["Label printer"])
    return printed


def show(user, dialog):
    dialog(user.desk, user.window).open()
    user.settle()
    return user.dialog


def test_two_keys_print_the_label_and_the_sheet_goes_on_from_there(cataloguer, paper):
    cataloguer.press("Return")
    labels.START.set(7)
    cataloguer.press("L")
    dialog = cataloguer.dialog
    first = dialog.preview.page.texts[0]
    assert "1 label: WG 370 M85h 2024" in dialog.explanation.text()
    cataloguer.press("Return")
    [(text, corner)] = paper()
    assert text == "WG 370 M85h 2024" and cataloguer.dialog is None
    assert corner == pytest.approx((first.x, first.y - 0.73 * first.size), abs=1)
    dialog = show(cataloguer, labels.LabelsDialog)
    assert dialog.start.value() == 8 and dialog.labels == [] and not dialog.print_button.isEnabled()


def test_enter_that_comes_before_the_labels_prints_them_once(cataloguer, paper):
    cataloguer.press("Return")
    dialog = labels.LabelsDialog(cataloguer.desk, cataloguer.window)
    dialog.open()
    dialog.print_button.click()
    dialog.print_button.click()
    cataloguer.settle()
    assert len(paper()) == 1 and labels.START.get() == 2


def test_a_label_stays_due_when_its_printer_has_gone(cataloguer, monkeypatch):
    monkeypatch.setattr(labels, "printers", lambda: ["Unplugged"])
    cataloguer.press("Return")
    dialog = show(cataloguer, labels.LabelsDialog)
    cataloguer.press("Return")
    assert "no longer there" in dialog.problem.text()
    cataloguer.press("Esc")
    assert len(show(cataloguer, labels.LabelsDialog).labels) == 1


def test_the_shelf_list_is_printed(cataloguer, paper):
    cataloguer.press("Return")
    cataloguer.click(show(cataloguer, shelf_list.ShelfListDialog).print_button)
    [(text, _)] = paper()
    assert text.index("WG 370 M85h 2001") < text.index("WG 370 M85h 2024")


def test_the_next_enter_follows_a_changed_policy(cataloguer):
    dialog = show(cataloguer, PolicyDialog)
    assert "guessed from 1" in dialog.explanation.text()
    dialog.prefix.setFocus()
    cataloguer.type("Ref")
    cataloguer.press("Return", "Return")
    assert str(show(cataloguer, labels.LabelsDialog).labels[0].number) == "Ref WG 370 M85h 2024"


def test_full_record_shows_the_marc(cataloguer):
    cataloguer.press("F")
    assert "$a <b>Gift" in cataloguer.dialog.text.toPlainText()
