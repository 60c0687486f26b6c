"""Benchmarks. Each module has an `evaluate(run)` that returns a `Result`."""
