"""Views of a work, each a space in which near works are alike in one way."""
