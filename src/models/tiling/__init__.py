"""TextTiling, over word counts or embeddings."""
