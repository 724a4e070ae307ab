"""Which items wait for a decision."""

from pathlib import Path

from classmark.casebase.store import CaseBase, unpack
from classmark.domain.cases import Action
from classmark.domain.scheme import Kind

_ITEMS = {
    Kind.DOCUMENTS: ["SELECT id, batch, 1 AS unsettled FROM documents"],
    # A term with occurrences is decided through them, unless a file disagrees with its class.
    Kind.TERMS: [
        "SELECT id, batch, 1 AS unsettled FROM occurrences",
        "SELECT id, batch, NOT EXISTS (SELECT 1 FROM occurrences WHERE term = terms.id) AS unsettled"
        " FROM terms WHERE NOT excluded",
    ],
}


def waiting(base: CaseBase, scheme: str, kind: Kind | None, batch: int | None = None) -> list[int]:
    """The queue, in order; `batch` keeps the items of one import."""
    parts = [
        f"SELECT coalesce(turn, 0), i.id FROM ({items}) i"
        " LEFT JOIN standings s ON s.scheme = ?1 AND item = i.id"
        " WHERE coalesce(waiting, unsettled) AND (?2 IS NULL OR batch = ?2)"
        for items in _ITEMS[kind or Kind.DOCUMENTS]
    ]
    return [item for _, item in sorted(base.rows(" UNION ALL ".join(parts), scheme, batch))]


def batches(base: CaseBase) -> list[tuple[int, str, str]]:
    """Each import's batch number, file names and time."""
    names: dict[tuple[int, str], list[str]] = {}
    for batch, time, path in base.rows(
        "SELECT added, time, path FROM sources JOIN steps ON steps.id = added"
    ):
        names.setdefault((batch, time), []).append(Path(path).name)
    return [(batch, ", ".join(files), time) for (batch, time), files in names.items()]


def recent_classes(base: CaseBase, scheme: str, curator: str) -> list[str]:
    """The classes that the curator accepted in their last hundred steps, latest first."""
    rows = base.rows(
        "SELECT classes FROM (SELECT id FROM steps WHERE curator = ? ORDER BY id DESC LIMIT 100) s"
        " JOIN all_decisions d"
        " ON d.rowid = (SELECT rowid FROM all_decisions WHERE added = s.id AND +scheme = ?)"
        " WHERE s.id NOT IN undone AND action IN (?, ?) AND NOT unreviewed ORDER BY s.id DESC",
        *(curator, scheme, Action.ACCEPT, Action.CORRECT),
    )
    return list(dict.fromkeys(class_id for (classes,) in rows for class_id in unpack(classes)))
