"""The signal sources that serve any kind of item."""
