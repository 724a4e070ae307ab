"""Make the manual's pictures from the sample, in the real window at 1366x768.

    xvfb-run -a -s "-screen 0 1366x768x24" python tests/screenshots.py [FOLDER] [--theme dark]

The knowledge installed in CLASSMARK_HOME is used; the manual's pictures have the schedule, MeSH and the
encoder. The one look-up goes to a server on 127.0.0.1.
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path

from PySide6.QtGui import QImage
from PySide6.QtTest import QTest

from catalogue_servers import HEART, HEART_RECORD, Servers, reply
from classmark.domain.places import data_folder, resource
from classmark.ui import settings
from classmark.ui.application import Application
from classmark.ui.books.consent import AGREED
from classmark.workflows.books import catalogues
from classmark.workflows.library import browsing
from classmark.workflows.review import editing, suggesting
from driving import Driver


class Photographer(Driver):
    def __init__(self, window, folder):
        super().__init__(window)
        self.folder = folder

    def shoot(self, name, close=True):
        """The dialog in front, which is then closed, or else the window."""
        self.desk.notify("")
        self.settle()
        QTest.qWait(300)
        picture = (self.dialog or self.window).grab().toImage()
        picture.convertToFormat(QImage.Format.Format_RGB888).save(str(self.folder / f"{name}.png"), None, 0)
        if self.dialog and close:
            self.dialog.reject()
            self.settle()

    def review_item(self, scheme, words):
        def find(workspace):
            waiting = suggesting.load_items(workspace, self.review.queue.model.keys)
            return min(item.id for item in waiting.values() if words.casefold() in item.name.casefold())

        self.desk.set_scheme(scheme)
        self.settle()
        self.desk.go("review")
        self.settle()
        self.review.suggestions.focus()
        queue = self.review.queue
        queue.view.select(list(queue.model.keys).index(self.ask(find)))
        self.settle()

    def slip(self):
        """Give the audit something to find."""

        def misfile(workspace):
            for branch, wrong in (("WG", "WI 700"), ("WL", "WF 140"), ("WK", "QV 4")):
                editing.reclassify(
                    workspace, "nlm", browsing.case_ids(workspace, "nlm", branch)[3:4], [wrong]
                )

        self.desk.change(misfile)
        self.settle()


def first_book(user):
    servers = Servers()
    catalogues.save([servers.add("Union", reply(HEART_RECORD))])
    AGREED.set(True)
    user.trigger("add_book")
    user.type(HEART)
    user.press("Return")
    user.shoot("add-book", close=False)
    user.press("Return")
    user.press("H", "T")
    user.type("hand")
    user.press("Return", "Up")
    user.shoot("headings")
    user.press("Escape")
    servers.server.shutdown()


def tour(user, scratch):
    user.shoot("start")
    user.desk.open(scratch / "My library.classmark", create=True)
    user.settle()
    first_book(user)
    user.drop(resource("sample", "records.csv"))
    user.shoot("import")
    user.trigger("sample")
    user.review_item("nlm", "Acute heart")
    user.shoot("review")
    user.press("B")
    user.shoot("schedule")
    user.press("B")
    for action, name in (("call_number", "call-number"), ("knowledge", "knowledge")):
        user.trigger(action)
        user.shoot(name)
    user.trigger("bulk")
    user.shoot("bulk")
    user.desk.go("quality")
    user.shoot("quality")
    user.desk.go("review")
    user.settle()
    user.press(*["Return"] * 8, "L")
    user.shoot("labels")
    user.slip()
    user.trigger("audit")
    user.shoot("audit")
    user.desk.go("browse")
    user.shoot("browse")
    user.review_item("mesh-diseases", "Bisoprolol")
    user.shoot("abstract")
    user.desk.go("concepts")
    user.shoot("concepts")
    user.review_item("umls", "back pain")
    user.shoot("alignment")
    user.desk.go("terms")
    user.settle()
    user.click(user.window.area.page("terms").find_button)
    user.shoot("terms")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", default=Path(__file__).parents[1] / "docs" / "images")
    parser.add_argument("--theme", choices=("light", "dark"), default="light")
    arguments = parser.parse_args()
    arguments.folder.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as home:
        if (knowledge := data_folder() / "knowledge").is_dir():
            Path(home, "knowledge").symlink_to(knowledge.resolve())
        os.environ["CLASSMARK_HOME"] = home
        os.environ["no_proxy"] = "127.0.0.1"
        catalogues.save([])
        settings.THEME.set(arguments.theme)
        settings.CURATOR.set("curator")
        user = Photographer(Application("The pictures need a display.").window, arguments.folder)
        sys.excepthook = sys.__excepthook__
        tour(user, Path(home))
        user.close()


if __name__ == "__main__":
    main()
