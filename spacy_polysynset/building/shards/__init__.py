"""The corpus as integer arrays on disk, with its word links."""
