"""Benchmarks and Wikimedia dumps, from their publishers."""
