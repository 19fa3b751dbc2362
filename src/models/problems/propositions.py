"""What a model of open information extraction is given, and what it gives back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from ...data.corpora.propositions import Proposition, Sentence
from ..protocols import Exportable


class Extractor(Exportable, Protocol):
    def propositions(self, sentences: Sequence[Sentence]) -> list[list[Proposition]]: ...


@dataclass(frozen=True)
class TaggingProblem:
    tagged: dict[Sentence, list[tuple[int, list[str]]]]
    validate: Callable[[Extractor], dict[str, float]]
