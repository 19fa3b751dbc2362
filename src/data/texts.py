"""What a model is given: texts, and a way to derive numbers from them that is cached where it can be."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from .cache.rows import Row
from .document import Document
from .fingerprints import fingerprint, function_fingerprint


@dataclass(frozen=True)
class Step:
    """Turns each text into a row, whatever texts it comes with. Being so, it cannot leak across a split."""

    name: str
    compute: Callable[[list[Any]], list[Row]]
    columns: dict[str, str]  # `string` or a numpy type; `int32[]` is a list of them
    settings: object = None  # all else that the result depends on
    parallel: bool = True  # False if the step uses all cores by itself
    after: "Step | None" = None  # take this step's rows in place of the texts
    documents: bool = False  # take whole Documents, with their times, in place of the texts

    @property
    def identity(self) -> str:
        """Changes with the settings and the code."""
        code = function_fingerprint(self.compute)
        return fingerprint(self.name, self.columns, self.settings, code, self.after and self.after.identity)

    @property
    def needs_documents(self) -> bool:
        """Whether the result depends on more than the text."""
        return self.after.needs_documents if self.after else self.documents

    def apply(self, documents: Sequence[Document]) -> list[Row]:
        """In memory, with no cache."""
        if self.after:
            return self.compute(self.after.apply(documents))
        return self.compute([document if self.documents else document.text for document in documents])


class Texts(Protocol):
    def __len__(self) -> int: ...

    def derive(self, step: Step) -> Sequence[Row]: ...


@dataclass(frozen=True)
class PlainTexts:
    """Texts in memory, as at inference."""

    texts: list[str]

    def __len__(self) -> int:
        return len(self.texts)

    def derive(self, step: Step) -> Sequence[Row]:
        return step.compute(list(self.derive(step.after)) if step.after else self.texts)
