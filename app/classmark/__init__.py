"""Classmark: classify catalogue records, abstracts and terms by precedent."""

__version__ = "0.2.0"
