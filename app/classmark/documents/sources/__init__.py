"""The signal sources of records and abstracts. documents/profile.py lists them."""
