import threading

from classmark.knowledge import store
from classmark.ui.knowledge import dialog
from classmark.workflows.library import knowledge


def install_from(user, monkeypatch, name, path):
    monkeypatch.setattr(dialog, "choose_files", lambda *_, **__: [path])
    user.click(user.dialog.cards[name].from_file)


def test_install_from_a_file_and_remove(user, monkeypatch, mesh_file):
    user.press("Ctrl+K")
    card = user.dialog.cards["mesh"]
    assert (card.state.text(), card.remove.isVisible()) == ("Not installed", False)
    install_from(user, monkeypatch, "mesh", mesh_file)
    assert card.state.text() == "Installed"
    assert all(
        fact in card.details.text() for fact in ("12 descriptors", "2026", "Licence", "National Library")
    )
    user.click(card.remove)
    assert store.installed("mesh")
    user.dialog.accept()
    assert (card.state.text(), store.installed("mesh")) == ("Not installed", None)


def test_a_wrong_file_is_explained_on_its_card(user, monkeypatch, mesh_file):
    user.press("Ctrl+K")
    install_from(user, monkeypatch, "wikipedia", mesh_file)
    card = user.dialog.cards["wikipedia"]
    assert card.problem.text() == "desc2026.xml is not a MediaWiki XML dump or a ZIM file."
    assert card.download.isEnabled()


def test_a_download_outlives_the_dialog_and_can_be_cancelled_from_the_next(user, monkeypatch):
    def endless(name, progress):
        while not threading.Event().wait(0.005):
            progress("Downloading", 1, 2)

    monkeypatch.setattr(knowledge, "get", endless)
    first = dialog.KnowledgeDialog(user.desk, user.window)
    first.open()
    first.cards["wikipedia"].download.click()
    first.reject()
    card = dialog.KnowledgeDialog(user.desk, user.window).cards["wikipedia"]
    assert (card.state.text(), card.download.isEnabled()) == ("Installing…", False)
    card.job_bar.cancel_button.click()
    user.settle()
    assert (card.state.text(), card.problem.text()) == ("Not installed", "")


def test_the_first_start_offers_once_and_downloads_only_when_asked(user, monkeypatch, with_mesh):
    asked = []
    monkeypatch.setattr(knowledge, "get", lambda name, progress: asked.append(name))
    assert dialog.offer_knowledge(user.desk, user.window)
    user.settle()
    user.press("Return")
    assert (user.dialog, asked) == (None, [])
    assert dialog.offer_knowledge(user.desk, user.window) is None

    dialog.settings.KNOWLEDGE_OFFERED.set(False)
    user.click(dialog.offer_knowledge(user.desk, user.window).download)
    assert sorted(asked) == ["encoder", "nlm"]
