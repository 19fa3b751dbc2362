"""The models that a library is built with, and the steps and views that they give."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from ..data.document import Document
from ..data.fingerprints import fingerprint, folder_fingerprint
from ..data.texts import Row, Step
from ..errors import TalkiesError
from ..inference.export import SHIPPED, load_export, read_export
from ..models.kinds import LIGHT_KINDS
from ..models.protocols import Runtime
from .store import as_row, pack, unpack_document

if TYPE_CHECKING:
    from ..inference.classifier import Classifier
    from ..inference.profiler import Profiler
    from ..models.search.predictor import SearchPredictor
    from ..models.similarity.predictor import SimilarityPredictor
    from ..models.similarity.views import View

ROLES = ("genres", "similarity", "search", "lead", "level")  # any further export is a classifier with its own view
FACTS = "facts"


def choose_exports(given: Sequence[str | Path], earlier: dict[str, Path]) -> dict[str, Path]:
    """By role, or by a view's name. What is not given stays as it was, or else is the shipped model."""
    exports = {role: SHIPPED / role for role in ROLES} | earlier
    for path in given:
        header, folder = read_export(path, "labels", *ROLES[1:])
        name = header.task
        if name == "labels":
            name = Path(path).resolve().as_posix().removesuffix("/export").rpartition("/")[2]
            name = "model_" + "".join(c if c.isascii() and c.isalnum() else "_" for c in name.lower())
        exports[name] = folder.parent
    return exports


class Models:
    """Made from one folder for each role and view. A folder's name up to its last dash says which."""

    def __init__(self, *folders: Path, device: str = "auto") -> None:
        self.folders, self.device = {folder.name.rpartition("-")[0]: folder for folder in folders}, device
        if not self.folders.keys() >= set(ROLES):
            raise TalkiesError("The index is damaged: it lacks a model.")

    @staticmethod
    def folder_name(name: str, export: Path) -> str:
        return f"{name}-{folder_fingerprint(export)[:12]}"

    @cached_property
    def similarity(self) -> "SimilarityPredictor":
        return load_export(self.folders["similarity"], "similarity", Runtime(self.device))

    @cached_property
    def search(self) -> "SearchPredictor":
        return load_export(self.folders["search"], "search", Runtime())

    @cached_property
    def classifier(self) -> "Classifier":
        from ..inference.classifier import Classifier

        return Classifier(self.folders["genres"], self.device)

    @cached_property
    def profiler(self) -> "Profiler":
        from ..inference.profiler import Profiler

        return Profiler(self.folders["lead"], self.folders["level"], device=self.device)

    @cached_property
    def views(self) -> "dict[str, View]":
        from ..models.similarity.views import classifier_view

        views = [*self.similarity.views(), self.search.view()]
        views.append(classifier_view("genres", self.classifier.predictor, self.folders["genres"].name))
        for name in sorted(self.folders.keys() - set(ROLES)):
            predictor = load_export(self.folders[name], "labels", Runtime(self.device))
            views.append(classifier_view(name, predictor, self.folders[name].name))
        return {view.name: view for view in views}

    @cached_property
    def steps(self) -> dict[str, Step]:
        key = [self.folders[role].name for role in ("genres", "lead", "level")]
        light = LIGHT_KINDS.issuperset(self.profiler.grader.kinds)
        facts = Step(FACTS, self._facts, {}, key, parallel=light, documents=True)
        return {step.name: step for step in (facts, *(view.step for view in self.views.values())) if step}

    def _facts(self, documents: list[Document]) -> list[Row]:
        genres = self.classifier.classify_documents([("", document) for document in documents])
        profiles = map(self.profiler.profile_document, documents)
        return [as_row({"genres": asdict(g), "profile": asdict(p)}) for g, p in zip(genres, profiles, strict=True)]

    def part_name(self, step: str) -> str:
        """What a step's results are stored under. New code or a new model makes it a new name."""
        return f"{step}-{fingerprint(self.steps[step].identity)[:12]}"

    def compute(self, batch: Sequence[tuple[str, bytes]], steps: dict[str, str]) -> list[tuple[str, str, bytes]]:
        """From stored documents to their parts, ready to store. `steps` gives each step's part name."""
        documents = [unpack_document(blob) for _, blob in batch]
        return [
            (content, part, pack(row))
            for step, part in steps.items()
            for (content, _), row in zip(batch, self.steps[step].apply(documents), strict=True)
        ]
