"""Everything in the menus, with its keys. The shortcut sheet is made from the same table."""

from dataclasses import dataclass

from PySide6.QtCore import QT_TRANSLATE_NOOP, QCoreApplication
from PySide6.QtGui import QAction, QKeySequence

Key = QKeySequence.StandardKey
Role = QAction.MenuRole


@dataclass(frozen=True, slots=True)
class Entry:
    """The window or the review page has a command of this name, unless the entry opens a dialog."""

    name: str
    text: object
    keys: tuple[str | Key, ...] = ()
    # `module:Class` under classmark.ui; the class takes a Desk and a parent.
    dialog: str = ""
    # Whether it works with no case-base open.
    always: bool = False
    role: Role = Role.NoRole

    @property
    def title(self) -> str:
        return QCoreApplication.translate("menus", str(self.text))

    def sequences(self) -> list[QKeySequence]:
        found = [
            sequence
            for key in self.keys
            for sequence in ([QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key))
        ]
        # Qt ignores a key that is bound twice.
        return list({sequence.toString(): sequence for sequence in found}.values())


# None is a separator.
FILE = (
    Entry("new", QT_TRANSLATE_NOOP("menus", "&New case-base…"), (Key.New,), always=True),
    Entry("open", QT_TRANSLATE_NOOP("menus", "&Open…"), (Key.Open,), always=True),
    Entry("recent", QT_TRANSLATE_NOOP("menus", "Open &recent"), always=True),
    Entry("sample", QT_TRANSLATE_NOOP("menus", "&Try the sample"), always=True),
    None,
    Entry("add_book", QT_TRANSLATE_NOOP("menus", "&Add a book…"), ("Ctrl+D",), always=True),
    Entry("import", QT_TRANSLATE_NOOP("menus", "&Import…"), ("Ctrl+I",), always=True),
    Entry("import_folder", QT_TRANSLATE_NOOP("menus", "Import a &folder of texts…"), always=True),
    Entry("export", QT_TRANSLATE_NOOP("menus", "&Export…"), ("Ctrl+E",), "export_dialog:ExportDialog"),
    Entry(
        "labels", QT_TRANSLATE_NOOP("menus", "&Spine labels…"), ("Ctrl+P",), "shelving.labels:LabelsDialog"
    ),
    Entry(
        "shelf_list", QT_TRANSLATE_NOOP("menus", "S&helf list…"), (), "shelving.shelf_list:ShelfListDialog"
    ),
    None,
    Entry("save_copy", QT_TRANSLATE_NOOP("menus", "Save a &copy…"), ("Ctrl+Shift+S",)),
    Entry("close", QT_TRANSLATE_NOOP("menus", "C&lose case-base"), ("Ctrl+W", Key.Close)),
    Entry("quit", QT_TRANSLATE_NOOP("menus", "&Quit"), ("Ctrl+Q",), always=True, role=Role.QuitRole),
)
EDIT = (
    Entry("undo", QT_TRANSLATE_NOOP("menus", "&Undo"), (Key.Undo,)),
    Entry("redo", QT_TRANSLATE_NOOP("menus", "&Redo"), ("Ctrl+Shift+Z", Key.Redo, "Ctrl+Y")),
    None,
    Entry("find", QT_TRANSLATE_NOOP("menus", "&Find in the list"), (Key.Find,)),
    None,
    Entry(
        "preferences",
        QT_TRANSLATE_NOOP("menus", "&Preferences…"),
        ("Ctrl+,",),
        "preferences:PreferencesDialog",
        always=True,
        role=Role.PreferencesRole,
    ),
)
VIEW = (
    Entry("next_scheme", QT_TRANSLATE_NOOP("menus", "Next &scheme"), ("Ctrl+L",)),
    None,
    Entry("larger", QT_TRANSLATE_NOOP("menus", "&Larger text"), (Key.ZoomIn, "Ctrl+="), always=True),
    Entry("smaller", QT_TRANSLATE_NOOP("menus", "S&maller text"), (Key.ZoomOut,), always=True),
    Entry("usual_size", QT_TRANSLATE_NOOP("menus", "&Usual size"), ("Ctrl+0",), always=True),
)
DECIDING = (
    # Enter and Space mean something else in other widgets, so the review page reads them itself.
    Entry("accept", QT_TRANSLATE_NOOP("menus", "&Accept and move on\tEnter")),
    Entry("tick", QT_TRANSLATE_NOOP("menus", "&Tick one of several classes\tSpace")),
    Entry("search", QT_TRANSLATE_NOOP("menus", "Search for another c&lass"), ("/",)),
    Entry("schedule", QT_TRANSLATE_NOOP("menus", "&Browse the schedule"), ("B",)),
    Entry("reject", QT_TRANSLATE_NOOP("menus", "&Reject this class"), ("R",)),
    Entry("skip", QT_TRANSLATE_NOOP("menus", "&Skip for now"), ("S",)),
    Entry("out_of_scope", QT_TRANSLATE_NOOP("menus", "&Out of scope"), ("O",)),
    Entry("note", QT_TRANSLATE_NOOP("menus", "Add a &note"), ("N",)),
    Entry("call_number", QT_TRANSLATE_NOOP("menus", "Change the &call number…"), ("C",)),
    Entry("headings", QT_TRANSLATE_NOOP("menus", "Choose MeSH &headings"), ("H",)),
    Entry("copy", QT_TRANSLATE_NOOP("menus", "Cop&y the call number"), (Key.Copy,)),
    None,
    Entry("whole_term", QT_TRANSLATE_NOOP("menus", "Accept for the &whole term"), ("W",)),
    Entry("one_by_one", QT_TRANSLATE_NOOP("menus", "Decide its occ&urrences one by one"), ("E",)),
    Entry("not_a_term", QT_TRANSLATE_NOOP("menus", "Not a t&erm"), ("X",)),
    Entry("confirm", QT_TRANSLATE_NOOP("menus", "&Keep the case as it is"), ("Y",)),
    Entry("retire", QT_TRANSLATE_NOOP("menus", "Ret&ire the case"), (Key.Delete,)),
)
LOOKING = (
    Entry("full_record", QT_TRANSLATE_NOOP("menus", "&Full record…"), ("F",)),
    Entry("precedent", QT_TRANSLATE_NOOP("menus", "Read the &precedents…"), ("P",)),
    Entry("abstract_terms", QT_TRANSLATE_NOOP("menus", "This abstract’s ter&ms"), ("T",)),
    Entry("label", QT_TRANSLATE_NOOP("menus", "Labels for what was accepted…"), ("L",)),
    Entry("guess", QT_TRANSLATE_NOOP("menus", "Show weak &guesses"), ("G",)),
    None,
    Entry("filter", QT_TRANSLATE_NOOP("menus", "Filter and order the &queue"), ("Q",)),
    Entry("next", QT_TRANSLATE_NOOP("menus", "Ne&xt item"), ("J",)),
    Entry("previous", QT_TRANSLATE_NOOP("menus", "Pre&vious item"), ("K",)),
)
REVIEW = (*DECIDING, None, *LOOKING)
CURATE = (
    Entry("bulk", QT_TRANSLATE_NOOP("menus", "Accept in &bulk…"), ("Ctrl+B",), "curation.bulk:BulkDialog"),
    Entry(
        "audit", QT_TRANSLATE_NOOP("menus", "&Audit the cases…"), ("Ctrl+U",), "curation.audit:AuditDialog"
    ),
    Entry(
        "concordance",
        QT_TRANSLATE_NOOP("menus", "&Concordance…"),
        (),
        "curation.concordance:ConcordanceDialog",
    ),
    Entry(
        "merge",
        QT_TRANSLATE_NOOP("menus", "&Merge a colleague’s case-base…"),
        (),
        "curation.merge:MergeDialog",
    ),
    Entry(
        "look_up_queue",
        QT_TRANSLATE_NOOP("menus", "Look up the queue’s &ISBNs…"),
        (),
        "books.enrich:EnrichDialog",
    ),
    None,
    Entry("policy", QT_TRANSLATE_NOOP("menus", "Call &numbers…"), (), "shelving.policy:PolicyDialog"),
    Entry(
        "catalogues",
        QT_TRANSLATE_NOOP("menus", "Catalogues for &look-ups…"),
        (),
        "books.servers:ServersDialog",
        always=True,
    ),
    Entry(
        "schemes", QT_TRANSLATE_NOOP("menus", "&Schemes…"), ("Ctrl+Shift+L",), "schemes.dialog:SchemesDialog"
    ),
    Entry(
        "edition",
        QT_TRANSLATE_NOOP("menus", "New &edition of the scheme…"),
        (),
        "curation.edition:EditionDialog",
    ),
    Entry(
        "knowledge",
        QT_TRANSLATE_NOOP("menus", "&Knowledge…"),
        ("Ctrl+K",),
        "knowledge.dialog:KnowledgeDialog",
        always=True,
    ),
)
HELP = (
    Entry("manual", QT_TRANSLATE_NOOP("menus", "&Manual"), ("F1",), always=True),
    Entry(
        "shortcuts",
        QT_TRANSLATE_NOOP("menus", "&Keyboard shortcuts"),
        ("?",),
        "help:ShortcutSheet",
        always=True,
    ),
    Entry("log", QT_TRANSLATE_NOOP("menus", "Show the &log"), always=True),
    Entry(
        "about",
        QT_TRANSLATE_NOOP("menus", "&About Classmark"),
        (),
        "help:About",
        always=True,
        role=Role.AboutRole,
    ),
)

MENUS: dict[str, tuple[object, tuple[Entry | None, ...]]] = {
    "file": (QT_TRANSLATE_NOOP("menus", "&File"), FILE),
    "edit": (QT_TRANSLATE_NOOP("menus", "&Edit"), EDIT),
    "view": (QT_TRANSLATE_NOOP("menus", "&View"), VIEW),
    "review": (QT_TRANSLATE_NOOP("menus", "&Review"), REVIEW),
    "curate": (QT_TRANSLATE_NOOP("menus", "&Curate"), CURATE),
    "help": (QT_TRANSLATE_NOOP("menus", "&Help"), HELP),
}
ENTRIES = {entry.name: entry for _, entries in MENUS.values() for entry in entries if entry}
