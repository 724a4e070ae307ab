"""The tables of a case-base, as migrations. The format version is the number of migrations applied.

No row is changed in place. Each table `all_X` keeps every version of its rows, with the step that
`added` it and the step that `removed` it, and the view `X` shows those in force: the rows as
they would be without the steps that are `undone`. So undo and redo only set a flag, however large the
step and whoever has worked since. Step 0 stands for what no undo takes back.
"""

from itertools import groupby, islice
from operator import itemgetter
from zlib import crc32

from sqlite_utils import Database, Migrations

from classmark.casebase.details import pack_details
from classmark.casebase.layout import APPLICATION_ID, IN_FORCE, versioned_tables
from classmark.formats.rereading import reread

migrations = Migrations("classmark")

_UUID = "uuid BLOB NOT NULL DEFAULT (randomblob(16))"


def _texts(names: str) -> str:
    return ", ".join(f"{name} TEXT NOT NULL DEFAULT ''" for name in names.split())


def _versioned(db: Database, name: str, columns: str, *indexes: str) -> None:
    """The table alone; the last migration makes the views."""
    db.execute(f"CREATE TABLE all_{name} (added INTEGER NOT NULL, removed INTEGER, {columns})")
    table = db.table(f"all_{name}")
    for index in ("added", *indexes):
        table.create_index(index.split())
    db.execute(f"CREATE INDEX all_{name}_removed ON all_{name} (removed) WHERE removed IS NOT NULL")


@migrations()
def first_format(db: Database) -> None:
    db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    db.execute("PRAGMA user_version = 1")
    db.execute(f"CREATE TABLE state ({_UUID}, head INTEGER, revision INTEGER, last_item INTEGER)")
    db.table("state").insert({"head": 0, "revision": 0, "last_item": 0})
    db.execute(f"CREATE TABLE steps (id INTEGER PRIMARY KEY, {_UUID}, {_texts('title curator time')})")
    # Not versioned: undoing a decision does not unsend the file that it went out in.
    db.execute(
        f"CREATE TABLE exported (item INTEGER, {_texts('scheme target sent')},"
        " PRIMARY KEY (scheme, target, item))"
    )
    _versioned(db, "schemes", f"{_UUID}, {_texts('name kind notation branch')}, loaded INTEGER DEFAULT 0")
    _versioned(
        db,
        "classes",
        f"{_texts('scheme id label parent note successors')}, cancelled INTEGER NOT NULL DEFAULT 0",
        "scheme id",
    )
    _versioned(db, "sources", f"id INTEGER NOT NULL, {_UUID}, {_texts('path format columns class_field')}")
    _versioned(
        db,
        "documents",
        f"id INTEGER NOT NULL, {_UUID}, batch INTEGER NOT NULL, digest BLOB NOT NULL, "
        + _texts(
            "source_id title subtitle authors edition year language series isbns subjects notations text"
        ),
        "id added removed batch",
    )
    _versioned(
        db, "originals", "document INTEGER NOT NULL, source INTEGER, position INTEGER, bytes BLOB", "document"
    )
    _versioned(
        db,
        "terms",
        f"id INTEGER NOT NULL, {_UUID}, batch INTEGER NOT NULL,"
        f" {_texts('source_id preferred variants note language')},"
        " termhood REAL NOT NULL DEFAULT 0, excluded INTEGER NOT NULL DEFAULT 0",
        "id",
    )
    _versioned(
        db,
        "occurrences",
        f"id INTEGER NOT NULL, {_UUID}, batch INTEGER NOT NULL, document INTEGER NOT NULL,"
        " start INTEGER NOT NULL, end INTEGER NOT NULL, term INTEGER NOT NULL DEFAULT 0",
        "id",
        "document",
        "term",
    )
    _versioned(
        db,
        "standings",
        f"item INTEGER NOT NULL, {_texts('scheme classes origin proposed call_number')},"
        " waiting INTEGER NOT NULL, turn INTEGER NOT NULL DEFAULT 0",
        "scheme item",
    )
    _versioned(
        db,
        "decisions",
        f"item INTEGER NOT NULL, {_UUID}, confidence REAL, unreviewed INTEGER NOT NULL DEFAULT 0, "
        + _texts("scheme action classes suggested note call_number curator time"),
        "scheme item",
    )


@migrations()
def second_format(db: Database) -> None:
    db.execute("PRAGMA user_version = 2")
    for view in db.views:
        view.drop()
    _history_by_curator(db)
    db.execute(f"ALTER TABLE all_documents ADD {_texts('details')}")
    db.execute(f"ALTER TABLE all_terms ADD {_texts('details')}")
    db.execute(f"ALTER TABLE all_standings ADD {_texts('proposed_call_number')}")
    db.execute("ALTER TABLE all_originals ADD checksum INTEGER")
    db.conn.create_function("crc32", 1, crc32)
    db.execute("UPDATE all_originals SET checksum = crc32(bytes)")
    db.table("all_standings").create_index(["scheme", "classes"])
    # The inputs, and the batches that were sent: what no output may replace.
    db.execute(f"CREATE TABLE files ({_texts('path fingerprint batch')}, PRIMARY KEY (path, fingerprint))")
    _versioned(db, "settings", _texts("key value"), "key")
    _versioned(db, "skipped_rows", "source INTEGER NOT NULL, position INTEGER, bytes BLOB")
    # A colleague's record that an import brought again, and which their undo may therefore not take away.
    _versioned(db, "reimports", "document INTEGER NOT NULL")
    _versioned(
        db,
        "reference_records",
        "id INTEGER NOT NULL, "
        + _texts("scheme classes source_id title subtitle authors edition year language series")
        + f", {_texts('isbns text subjects notations details')}",
        "id",
    )
    for table in ("all_documents", "all_reference_records"):
        db.execute(f"CREATE INDEX {table}_isbns ON {table} (isbns) WHERE isbns != ''")
    for table in versioned_tables(db.conn):
        db.create_view(table, f"SELECT * FROM all_{table} WHERE {IN_FORCE}")
    _details_from_originals(db)


def _details_from_originals(db: Database) -> None:
    """Format 1 kept main entries, places and MeSH only in the original, and call numbers need them."""
    query = "SELECT source, class_field, document, bytes FROM originals JOIN sources ON sources.id = source"
    for (_, class_field), rows in groupby(db.execute(f"{query} ORDER BY originals.source"), itemgetter(0, 1)):
        while chunk := [row[2:] for row in islice(rows, 2000)]:
            for item, document in reread(chunk, class_field):
                if details := pack_details(document):
                    db.execute("UPDATE all_documents SET details = ? WHERE id = ?", [details, item])


def _history_by_curator(db: Database) -> None:
    """In format 1 all curators shared one head, and the steps beyond it were the undone ones."""
    steps = db.table("steps")
    # The revision at which the step last came into force.
    steps.add_column("revision", int)
    steps.add_column("undone", int)
    # The step that has changed the same rows since this one was undone, so that it cannot be redone.
    steps.add_column("overtaken_by", int)
    db.execute("UPDATE steps SET revision = id, undone = id > (SELECT head FROM state)")
    db.execute("CREATE INDEX steps_undone ON steps (curator) WHERE undone")
    db.create_view("undone", "SELECT id FROM steps WHERE undone")
    db.execute("ALTER TABLE state RENAME head TO last_step")
    db.execute("UPDATE state SET last_step = (SELECT coalesce(max(id), 0) FROM steps)")
    db.table("state").add_column("schemes_version", bytes)
    # A row for every step made, undone or redone. An undo lists what it `changed`, as its rows may go.
    db.execute(f"CREATE TABLE revisions (id INTEGER PRIMARY KEY, {_UUID}, step INTEGER, changed TEXT)")
    db.execute("INSERT INTO revisions (id) SELECT revision FROM state")
