"""MeSH headings on the review screen."""
