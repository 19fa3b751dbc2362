"""The cache of documents and steps, kept for each text.

It does not use `datasets.Dataset.map`, which caches a whole table: after an edit to one of 100 films that computed
all 100 again, where this computes one. Importing datasets also takes 0.5 s, which the library's commands would pay.
"""
