"""The cache of documents and steps, kept for each text."""
