"""MeSH headings: as cases, as suggestions beside the class, and as decisions."""
