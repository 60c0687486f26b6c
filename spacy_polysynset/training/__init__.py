"""Training the bundled readers. This is the only code that imports torch."""
