"""Open information extraction by BIO tagging."""
