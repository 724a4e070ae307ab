"""Finding, editing and reading the terms of a termbase."""
