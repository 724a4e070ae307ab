"""A table's rows as the classes of a scheme."""

from classmark.domain.errors import ClassmarkError
from classmark.domain.scheme import SchemeClass
from classmark.formats.columns import SCHEME_WORDS
from classmark.formats.roles import guess_roles
from classmark.formats.source import tidy
from classmark.formats.table import Table
from classmark.formats.table_items import several

_CANCELLED = {"1", "true", "yes", "x", "ja", "wahr", "cancelled", "canceled", "deprecated", "obsolete"}


def read_scheme(table: Table) -> list[SchemeClass]:
    """A scheme with a class missing would misfile its cases, so a bad row refuses the file."""
    roles = guess_roles(table.headers, SCHEME_WORDS)
    if "id" not in roles:
        raise ClassmarkError(f"{table.file} is no scheme: it needs the columns id and label.")
    classes = []
    for position, row in table.sound_rows():
        cells = {role: tidy(cell) for role, cell in zip(roles, row, strict=False)}
        if not cells.get("id"):
            raise ClassmarkError(f"{table.file}, row {position}: the class has no id.")
        classes.append(
            SchemeClass(
                cells["id"],
                cells.get("label", ""),
                cells.get("parent", ""),
                cells.get("note", ""),
                cells.get("cancelled", "").casefold() in _CANCELLED,
                tuple(several(cells.get("successors", ""))),
            )
        )
    return classes
