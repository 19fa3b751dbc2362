"""Models that classify one word by its letters: the gender of a first name, or the level of a word."""
