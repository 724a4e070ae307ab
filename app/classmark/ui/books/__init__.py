"""Adding a book, and looking books up in other catalogues."""
