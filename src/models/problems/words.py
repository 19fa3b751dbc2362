"""What a classifier of single words is given."""

from dataclasses import dataclass


@dataclass(frozen=True)
class WordProblem:
    words: list[str]
    classes: list[str]  # of each word
