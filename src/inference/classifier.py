"""Apply an export to files or to text."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import chain
from pathlib import Path

import numpy as np

from ..data.document import Document
from ..data.files import Source
from ..data.inputs import Failure, expand, read_batch, read_file
from ..data.language import WORDS_TO_TELL_LANGUAGE, language_of
from ..data.reading import read_text
from ..data.texts import PlainTexts
from ..errors import TalkiesError
from ..models.kinds import LIGHT_KINDS, load_predictor
from ..models.protocols import Runtime
from ..parallel import parallel_batches
from .explanation import Explanation, explain
from .export import read_export

SHIPPED_MODEL = Path(__file__).parents[1] / "shipped/genres"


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
        self.manifest, self._folder = read_export(model or SHIPPED_MODEL)
        try:
            self.predictor = load_predictor(self.manifest.kind, self._folder, Runtime(device, backend))
        except TalkiesError:
            raise
        except Exception as error:  # each library has its own errors for a cut-off file
            raise TalkiesError(f"The export {self._folder.parent} is damaged: {error}") from error

    @property
    def labels(self) -> list[str]:
        return self.manifest.labels

    def classify(self, path: str | Path, explain: bool = False) -> Classification:
        """One file. Raises `UnreadableError` if it cannot be read."""
        return self._classify([(str(path), read_file(path, self.manifest.cleaning))], explain)[0]

    def classify_text(self, text: str, explain: bool = False) -> Classification:
        """Prose, or the content of a subtitle file."""
        return self._classify([("", read_text("", text, self.manifest.cleaning))], explain)[0]

    def classify_all(self, paths: Iterable[str | Path], explain: bool = False) -> Iterator[Classification | Failure]:
        """Files, folders and archives. A bad file gives a `Failure`, and the rest are still done."""
        # A light model is worth a copy on every core; a neural one uses all cores by itself.
        work = _Work(self, explain)
        return chain.from_iterable(parallel_batches(work, expand(paths), "Files", self.manifest.kind in LIGHT_KINDS))

    def _classify(self, documents: Sequence[tuple[str, Document]], explaining: bool) -> list[Classification]:
        texts = [document.text for _, document in documents]
        results = [
            Classification(path, note=self._reason_to_decline(text), warnings=document.warnings)
            for (path, document), text in zip(documents, texts, strict=True)
        ]
        if accepted := [i for i, result in enumerate(results) if not result.note]:
            answers = self.manifest.answer(self.predictor, PlainTexts([texts[i] for i in accepted]))
            for i, scores, chosen in zip(accepted, *answers, strict=True):
                result, n = results[i], len(self.labels)
                result.labels, result.scores = _ranked(self.labels, scores[:n], chosen[:n])
                result.extra_labels, result.extra_scores = _ranked(self.manifest.extra_labels, scores[n:], chosen[n:])
                if explaining:
                    shown = result.labels or list(result.scores)[:1]
                    result.explanation = explain(documents[i][1], shown, self.predictor, self.manifest)
        return results

    def _reason_to_decline(self, text: str) -> str | None:
        manifest = self.manifest
        words = len(text.split(maxsplit=max(manifest.min_words, WORDS_TO_TELL_LANGUAGE)))
        if words >= WORDS_TO_TELL_LANGUAGE and (language := language_of(text)) != manifest.language:
            return f"not in the model's language: it seems to be {language}, and the model reads {manifest.language}"
        if words < manifest.min_words:
            return f"too short to judge: {words} words, and the model needs {manifest.min_words}"
        return None


def _ranked(labels: list[str], scores: np.ndarray, chosen: np.ndarray) -> tuple[list[str], dict[str, float]]:
    order = np.argsort(-scores, kind="stable")
    return [labels[i] for i in order if chosen[i]], {labels[i]: float(scores[i]) for i in order}


@dataclass
class _Work:
    """Reads and classifies a batch. It travels to a worker as the model's path, and is loaded there once."""

    classifier: Classifier
    explaining: bool

    def __call__(self, sources: Sequence[Source | Failure]) -> list[Classification | Failure]:
        batch = read_batch(sources, self.classifier.manifest.cleaning)
        results = iter(
            self.classifier._classify([item for item in batch if not isinstance(item, Failure)], self.explaining)
        )
        return [item if isinstance(item, Failure) else next(results) for item in batch]

    def __reduce__(self) -> tuple[object, ...]:
        folder = self.classifier._folder.absolute()
        return _load_work, (folder.parent, folder.stat().st_mtime_ns, self.explaining)


@cache
def _load_work(export: Path, modified: int, explaining: bool) -> _Work:
    """`modified` is only a key: workers outlive a call, and the export may be replaced meanwhile."""
    return _Work(Classifier(export), explaining)
