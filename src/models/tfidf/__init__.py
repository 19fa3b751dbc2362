"""Linear models over TF-IDF vectors."""
