"""What workflows/library/merging.py still imports from here."""


def share(part: float, whole: float) -> float:
    return part / whole if whole else 0.0
