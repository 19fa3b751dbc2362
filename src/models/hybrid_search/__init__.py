"""Find works from a description."""
