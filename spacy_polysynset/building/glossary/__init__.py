"""Adding a glossary's terms and corrections to a table that is built on a base."""
