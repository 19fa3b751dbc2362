"""Apply an export to files or to text."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ..data.document import Document
from ..data.inputs import Failure, read_all, read_file
from ..data.language import WORDS_TO_TELL_LANGUAGE, language_of
from ..data.reading import read_text
from ..data.texts import PlainTexts
from ..errors import TalkiesError
from ..models.kinds import load_predictor
from ..models.protocols import Runtime
from .export import read_export


@dataclass(frozen=True)
class Classification:
    path: str
    labels: list[str]  # those at or above their threshold, likeliest first
    scores: dict[str, float]  # every label's probability, likeliest first
    note: str | None = None  # why there are no scores
    warnings: list[str] = field(default_factory=list)


class Classifier:
    """A trained model, from an export folder or the run folder that holds it."""

    def __init__(self, model: str | Path, device: str = "auto", backend: str = "auto") -> None:
        self.manifest, folder = read_export(model)
        try:
            self.predictor = load_predictor(self.manifest.kind, folder, Runtime(device, backend))
        except TalkiesError:
            raise
        except Exception as error:  # each library has its own errors for a cut-off file
            raise TalkiesError(f"The export {folder.parent} is damaged: {error}") from error

    @property
    def labels(self) -> list[str]:
        return self.manifest.labels

    def classify(self, path: str | Path) -> Classification:
        """One file. Raises `UnreadableError` if it cannot be read."""
        return self._classify([(str(path), read_file(path, self.manifest.cleaning))])[0]

    def classify_text(self, text: str) -> Classification:
        """Prose, or the content of a subtitle file."""
        return self._classify([("", read_text("", text, self.manifest.cleaning))])[0]

    def classify_all(self, paths: Iterable[str | Path]) -> Iterator[Classification | Failure]:
        """Files, folders and archives. A bad file gives a `Failure`, and the rest are still done."""
        for batch in read_all(paths, self.manifest.cleaning):
            results = iter(self._classify([item for item in batch if not isinstance(item, Failure)]))
            yield from (item if isinstance(item, Failure) else next(results) for item in batch)

    def _classify(self, documents: Sequence[tuple[str, Document]]) -> list[Classification]:
        texts = [document.text for _, document in documents]
        notes = list(map(self._reason_to_decline, texts))
        accepted = [text for text, note in zip(texts, notes, strict=True) if not note]
        rows = iter(self.predictor.predict(PlainTexts(accepted)).tolist() if accepted else ())
        results = []
        for (path, document), note in zip(documents, notes, strict=True):
            ranked = [] if note else sorted(zip(next(rows), self.labels, self.manifest.thresholds, strict=True))[::-1]
            labels = [label for score, label, threshold in ranked if score >= threshold]
            results.append(
                Classification(path, labels, {label: score for score, label, _ in ranked}, note, document.warnings)
            )
        return results

    def _reason_to_decline(self, text: str) -> str | None:
        manifest = self.manifest
        words = len(text.split(maxsplit=max(manifest.min_words, WORDS_TO_TELL_LANGUAGE)))
        if words >= WORDS_TO_TELL_LANGUAGE and (language := language_of(text)) != manifest.language:
            return f"not in the model's language: it seems to be {language}, and the model reads {manifest.language}"
        if words < manifest.min_words:
            return f"too short to judge: {words} words, and the model needs {manifest.min_words}"
        return None
