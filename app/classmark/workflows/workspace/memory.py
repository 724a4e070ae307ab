"""Letting go of many objects without stopping the window."""

from typing import Any

_AT_ONCE = 500


def let_go(objects: list[Any]) -> None:
    """Empty a long list by pieces: freeing it whole is one call, during which no other thread runs."""
    while objects:
        del objects[-_AT_ONCE:]
