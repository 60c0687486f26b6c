"""Helpers that several folders use. They import no other folder."""
