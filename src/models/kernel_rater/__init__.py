"""Kernel ridge regression on readability features, words and static embeddings."""
