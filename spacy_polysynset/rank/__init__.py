"""Training the models that choose in context."""
