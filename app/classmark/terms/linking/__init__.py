"""Linking terms to the concepts of another vocabulary."""
