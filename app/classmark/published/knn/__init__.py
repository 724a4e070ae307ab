"""Nearest neighbours over library notations."""
