"""MeSH headings: as the installed MeSH has them, as cases, and as decisions."""
