"""Apply an export to files or to text."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

import numpy as np

from ..data.document import Document
from ..data.language import WORDS_TO_TELL_LANGUAGE, language_of
from ..data.reading.documents import read_text
from ..data.reading.inputs import Failure, read_all, read_batch, read_file
from ..data.texts import PlainTexts
from ..data.word_counts import count_words
from ..models.kinds import is_light
from ..models.problems.labels import Predictor
from ..models.protocols import Runtime
from .batches import Inputs, Portable, for_all_files
from .explanation import Explanation, explain
from .export import SHIPPED, Manifest, load_export, read_export

SHIPPED_MODEL = SHIPPED / "genres"


@dataclass
class Classification:
    path: str
    labels: list[str] = field(default_factory=list)  # those that reach their threshold, likeliest first
    scores: dict[str, float] = field(default_factory=dict)  # every label's probability, likeliest first
    extra_labels: list[str] = field(default_factory=list)  # the same for a second set, such as sub-genres
    extra_scores: dict[str, float] = field(default_factory=dict)
    note: str | None = None  # why there are no scores
    warnings: list[str] = field(default_factory=list)
    explanation: Explanation | None = None


class Classifier:
    """A trained model: an export folder, the run folder that holds one, or by default the shipped genre model."""

    def __init__(self, model: str | Path | None = None, device: str = "auto", backend: str = "auto") -> None:
        manifest, self._folder = read_export(model or SHIPPED_MODEL, "labels")
        assert isinstance(manifest, Manifest)
        self.manifest = manifest
        self.predictor: Predictor = load_export(self._folder.parent, "labels", Runtime(device, backend))

    @property
    def labels(self) -> list[str]:
        return self.manifest.labels

    def classify(self, path: str | Path, explain: bool = False) -> Classification:
        """One file. Raises `UnreadableError` if it cannot be read."""
        return self.classify_documents([(str(path), read_file(path, self.manifest.cleaning))], explain)[0]

    def classify_text(self, text: str, explain: bool = False) -> Classification:
        """Prose, or the content of a subtitle file."""
        return self.classify_documents([("", read_text("", text, self.manifest.cleaning))], explain)[0]

    def classify_all(self, paths: Iterable[str | Path], explain: bool = False) -> Iterator[Classification | Failure]:
        """Files, folders and archives. A bad file gives a `Failure`, and the rest are still done."""
        if not is_light(self.predictor):  # workers only read, so that the network does not wait for that
            return chain.from_iterable(self._classify_read(b, explain) for b in read_all(paths, self.manifest.cleaning))
        work = Portable(self._classify_batch, (self._folder.parent,), (explain,))
        return for_all_files(work, paths, self.predictor)

    def _classify_batch(self, sources: Inputs, explaining: bool) -> list[Classification | Failure]:
        return self._classify_read(read_batch(sources, self.manifest.cleaning), explaining)

    def _classify_read(
        self, batch: list[tuple[str, Document] | Failure], explaining: bool
    ) -> list[Classification | Failure]:
        results = iter(self.classify_documents([item for item in batch if not isinstance(item, Failure)], explaining))
        return [item if isinstance(item, Failure) else next(results) for item in batch]

    def classify_documents(
        self, documents: Sequence[tuple[str, Document]], explaining: bool = False
    ) -> list[Classification]:
        """Each document comes with the path to report it by."""
        texts = [document.text for _, document in documents]
        results = [
            Classification(path, note=self._reason_to_decline(text), warnings=document.warnings)
            for (path, document), text in zip(documents, texts, strict=True)
        ]
        if accepted := [i for i, result in enumerate(results) if not result.note]:
            answers = self.manifest.answer(self.predictor, PlainTexts([texts[i] for i in accepted]))
            for i, scores, chosen in zip(accepted, *answers, strict=True):
                result = results[i]
                n = len(self.labels)
                result.labels, result.scores = _ranked(self.labels, scores[:n], chosen[:n])
                result.extra_labels, result.extra_scores = _ranked(self.manifest.extra_labels, scores[n:], chosen[n:])
                if explaining:
                    shown = result.labels or list(result.scores)[:1]
                    result.explanation = explain(documents[i][1], shown, self.predictor, self.manifest)
        return results

    def _reason_to_decline(self, text: str) -> str | None:
        manifest = self.manifest
        words = count_words(text)
        if words >= WORDS_TO_TELL_LANGUAGE and (language := language_of(text)) not in manifest.languages:
            known = ", ".join(manifest.languages)
            return f"not in the model's language: it seems to be {language}, and the model reads {known}"
        if words < manifest.min_words:
            return f"too short to judge: {words} words, and the model needs {manifest.min_words}"
        return None


def _ranked(labels: list[str], scores: np.ndarray, chosen: np.ndarray) -> tuple[list[str], dict[str, float]]:
    order = np.argsort(-scores, kind="stable")
    return [labels[i] for i in order if chosen[i]], {labels[i]: float(scores[i]) for i in order}
