"""What the migrations and the queries must agree on."""

import sqlite3

APPLICATION_ID = int.from_bytes(b"CLMK")
# Between the values of a list in one column; no reader lets this control character through.
SEPARATOR = "\x1f"
# Which rows of an `all_` table count. A `+` keeps SQLite from choosing that column's index.
IN_FORCE = "+added NOT IN undone AND (+removed IS NULL OR +removed IN undone)"


def versioned_tables(connection: sqlite3.Connection) -> list[str]:
    query = "SELECT substr(name, 5) FROM sqlite_schema WHERE type = 'table' AND name GLOB 'all_*'"
    return [name for (name,) in connection.execute(query)]
