"""Who leads a story."""
