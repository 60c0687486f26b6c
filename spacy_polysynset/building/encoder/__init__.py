"""The part of a table that `build --encoder` adds."""
