"""Build the benchmark corpus of films from its two public sources."""
