"""The classical study: lemmas or WordNet concepts, three ways to handle many labels, three base learners."""
