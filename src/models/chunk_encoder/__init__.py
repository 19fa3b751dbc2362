"""Transformer encoders over chunks of a document."""
