"""Spine labels, the shelf list, and how call numbers are made."""
