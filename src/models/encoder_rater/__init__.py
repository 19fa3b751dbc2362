"""A fine-tuned encoder that rates how hard an excerpt is."""
