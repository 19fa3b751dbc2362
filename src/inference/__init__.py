"""Export folders: write them, load them, and apply them to files."""
