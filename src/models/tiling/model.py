"""TextTiling in the harness: every combination of its settings is tried on validation."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import groupby, product
from pathlib import Path

from ...data.texts import Texts
from ...encoders.sentence_vectors import SentenceVectors
from ...errors import TalkiesError, check_choice
from ...progress import progress
from ...settings import Count, Location
from ..problems.segments import SegmentProblem
from ..protocols import Run, Runtime
from .representations import REPRESENTATIONS, Representation
from .text_tiling import Items, Tiles, TilingSettings


@dataclass
class TilingPredictor:
    representation: Representation
    settings: TilingSettings
    tried: Sequence[TilingSettings] = ()
    kind = "text_tiling"

    def gaps(self, texts: Texts) -> Iterator[Tiles]:
        return (_tiles(items, self.settings) for items in self.representation.items(texts))

    def alternatives(self, texts: Texts) -> Iterator[list[Tiles]]:
        """With each w and k that was tried, and the other settings as chosen."""
        sizes = dict.fromkeys((tried.w, tried.k) for tried in self.tried or [self.settings])
        choices = [replace(self.settings, w=w, k=k) for w, k in sizes]
        return ([_tiles(items, choice) for choice in choices] for items in self.representation.items(texts))

    def save(self, folder: Path) -> None:
        (folder / "tiling.json").write_text(json.dumps(asdict(self.settings), indent=2))
        self.representation.save(folder)


def _tiles(items: Items, settings: TilingSettings) -> Tiles:
    return Tiles(items, settings, items.similarity(settings))


def load(folder: Path, runtime: Runtime) -> TilingPredictor:
    settings = TilingSettings(**json.loads((folder / "tiling.json").read_text()))
    return TilingPredictor(Representation.load(folder, runtime), settings)


@dataclass
class TextTiling:
    """`conf/model/tiling.yaml` explains the settings."""

    representation: str
    encoder: Location
    extractor: Location | None
    centre: bool
    w: Count | list[Count]
    k: Count | list[Count]
    nested: bool | list[bool]
    smoothing: Count | list[Count]
    cutoff: float | list[float]
    spacing: Count | list[Count]
    gives_alternatives = True

    def fit(self, problem: SegmentProblem, run: Run) -> TilingPredictor:
        choices = (getattr(self, name) for name in TilingSettings.__dataclass_fields__)
        grid = [choice if isinstance(choice, list) else [choice] for choice in choices]
        tried = [TilingSettings(*values) for values in product(*grid)]
        representation = self._representation(problem, run)
        texts = list(representation.items(problem.val_texts))
        scores = {}
        for blocks, group in groupby(progress(tried, "Searching", unit="setting"), lambda t: (t.w, t.k, t.nested)):
            similarity = [items.similarity(TilingSettings(*blocks)) for items in texts]
            for settings in group:
                answers = [Tiles(items, settings, each) for items, each in zip(texts, similarity, strict=True)]
                scores[settings] = problem.validate(answers, None)["score"]
        best = max(scores, key=scores.__getitem__)
        run.notes["chosen"] = asdict(best)
        return TilingPredictor(representation, best, tried)

    def _representation(self, problem: SegmentProblem, run: Run) -> Representation:
        check_choice("model.representation", self.representation, REPRESENTATIONS)
        chosen = Representation(self.representation, self.centre, run.trainer.runtime, novels=problem.novels)
        encoder = SentenceVectors(self.encoder, run.trainer.runtime)
        if self.representation == "sentences":
            if self.extractor:
                raise TalkiesError("model.extractor weighs words, so it does not go with representation=sentences.")
            chosen.encoder = encoder
        elif self.representation == "pretrained":
            chosen.word_vectors = encoder.english_vectors(256, smoothing=1e-4)
        if self.extractor:
            chosen.extractor = run.open_earlier(self.extractor, "propositions").folder
        return chosen
