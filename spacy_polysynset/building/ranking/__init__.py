"""Training the linear models that choose in context."""
