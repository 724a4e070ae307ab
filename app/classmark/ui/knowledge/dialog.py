"""The Knowledge dialog, and the offer that the first start makes."""

from urllib.parse import urlsplit

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from classmark.ui import settings
from classmark.ui.desk import Desk
from classmark.ui.knowledge.installer import Installer
from classmark.ui.widgets import (
    Button,
    Dialog,
    JobBar,
    Label,
    Panel,
    choose_files,
    choose_folder,
    column,
    confirm,
    row,
    scrolling,
)
from classmark.workflows.library import knowledge
from classmark.workflows.library.knowledge import Status, size_text


class Card(Panel):
    def __init__(self, installer: Installer, status: Status) -> None:
        super().__init__()
        self._installer, self._source = installer, status.source
        source = status.source
        self.state = Label()
        self.details = Label(role="small", wrap=True)
        self.problem = Label(role="danger", wrap=True)
        self.job_bar = JobBar()
        self.download = Button("", lambda: installer.install(source.name))
        local = self.tr("From a file…") if source.patterns else self.tr("From a folder…")
        self.from_file = Button(local, self._choose, tip=source.files)
        self.remove = Button(self.tr("Remove"), self._remove, "quiet")
        self.body.addLayout(
            row(Label(source.title, "heading"), self.state, None, self.remove, self.from_file, self.download)
        )
        for part in (Label(source.improves, wrap=True), self.details, self.problem, self.job_bar):
            self.body.addWidget(part)
        self.body.setSpacing(4)
        self.setAccessibleName(source.title)
        self.show_status(status)

    def show_status(self, status: Status) -> None:
        source, entry = status.source, status.installed
        job = self._installer.jobs.get(source.name)
        size = size_text(source.download_size)
        if entry:
            facts = self.tr("{0}, {1}. Version: {2}").format(
                entry.contents[:1].upper() + entry.contents[1:], size_text(entry.size), status.version
            )
            facts += "." if entry.packaged else self.tr(", installed on {0}.").format(entry.date)
        else:
            facts = self.tr("About {0} from {1}.").format(size, urlsplit(source.address).hostname)
        self.details.setText(
            facts + "\n" + self.tr("{0}. Licence: {1}.").format(source.credit, source.licence)
        )
        state = self.tr("Installed") if entry else self.tr("Not installed")
        if entry and entry.packaged:
            state = self.tr("Part of the program")
        self.state.say(self.tr("Installing…") if job else state, "chip" if job or entry else "muted")
        self.problem.say(self._installer.problems.get(source.name, knowledge.PARTIAL * status.partial))
        self.download.setText(self.tr("Download again") if entry else self.tr("Download ({0})").format(size))
        self.remove.setVisible(entry is not None and not entry.packaged)
        for button in (self.download, self.from_file, self.remove):
            button.setEnabled(job is None)
            button.setAccessibleName(f"{source.title}: {button.text()}")
        if job:
            self.job_bar.follow(job)

    def _choose(self) -> None:
        source = self._source
        title = self.tr("Choose {0}").format(source.files)
        if source.patterns:
            filters = f"{source.title} ({source.patterns});;{self.tr('All files')} (*)"
            files = choose_files(self, title, filters, several=True)
        else:
            files = [folder] if (folder := choose_folder(self, title)) else []
        if files:
            self._installer.install(source.name, files)

    def _remove(self) -> None:
        confirm(
            self,
            self.tr("Remove {0}?").format(self._source.title),
            self.tr("Your case-bases stay as they are. Suggestions will be made without it."),
            self.tr("Remove"),
            lambda: self._installer.remove(self._source.name),
        )


class KnowledgeDialog(Dialog):
    def __init__(self, desk: Desk, parent: QWidget | None) -> None:
        super().__init__(
            parent,
            self.tr("Knowledge"),
            self.tr(
                "Reference material for all your case-bases. You can close this window while it installs."
            ),
        )
        self._installer = Installer.of(desk)
        self.cards = {status.source.name: Card(self._installer, status) for status in knowledge.statuses()}
        self.body.addWidget(scrolling(column(*self.cards.values(), None, spacing=10)))
        self.add_close(self.tr("Close")).setFocus()
        self._installer.changed.connect(self._refresh)
        self.fit(900, 660)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._installer.watched = True

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self._installer.watched = False

    def _refresh(self) -> None:
        for status in knowledge.statuses():
            self.cards[status.source.name].show_status(status)


class OfferDialog(Dialog):
    def __init__(self, desk: Desk, parent: QWidget | None, missing: list[Status]) -> None:
        super().__init__(
            parent,
            self.tr("Download reference material?"),
            self.tr("Classmark works without it, but suggests better with it."),
        )
        self._desk, self._missing = desk, missing
        for status in missing:
            source = status.source
            origin = self.tr("About {0} from {1}.").format(
                size_text(source.download_size), urlsplit(source.address).hostname
            )
            parts = Label(source.title, "strong"), Label(source.improves, wrap=True), Label(origin, "small")
            self.body.addLayout(column(*parts, spacing=2))
        later = self.tr("Nothing of yours is sent. You can do this later, or from files, under Knowledge.")
        self.body.addWidget(Label(later, "muted", wrap=True))
        self.download = self.add_button(self.tr("Download"), self._download, primary=True)
        self.not_now = self.add_close(self.tr("Not now"))
        # A stray Enter at the first start must not reach the network.
        self.not_now.setFocus()
        self.fit(560, self.heightForWidth(560))

    def _download(self) -> None:
        for status in self._missing:
            Installer.of(self._desk).install(status.source.name)
        self.accept()


def offer_knowledge(desk: Desk, parent: QWidget | None) -> OfferDialog | None:
    """Offer the small kinds of knowledge, once for each user."""
    small = [status for status in knowledge.statuses() if status.source.name in knowledge.SMALL]
    missing = [status for status in small if not status.installed or status.partial]
    if settings.KNOWLEDGE_OFFERED.get() or not missing:
        return None
    settings.KNOWLEDGE_OFFERED.set(True)
    dialog = OfferDialog(desk, parent, missing)
    dialog.open()
    return dialog
