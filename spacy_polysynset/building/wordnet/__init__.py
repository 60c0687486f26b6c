"""The wordnets that a build draws on, read through `wn`."""
