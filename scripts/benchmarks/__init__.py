"""Benchmarks behind `scripts/bench`."""
