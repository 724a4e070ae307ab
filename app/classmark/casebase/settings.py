"""Settings that belong to the library and not to one user, such as how call numbers are made."""

from classmark.casebase.store import CaseBase, Step


def get(base: CaseBase, key: str) -> str:
    """Empty where nothing is set."""
    return base.value("SELECT value FROM settings WHERE key = ?", key) or ""


def put(step: Step, key: str, value: str) -> None:
    if value != get(step.base, key):
        step.remove("settings", "key = ?", key)
        step.add("settings", "key, value", [(key, value)])
