"""Finding terms in texts."""
