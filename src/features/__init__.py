"""Documents to numbers."""
