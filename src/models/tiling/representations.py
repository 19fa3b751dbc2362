"""The ways in which TextTiling can see a text."""

import json
import shutil
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path

import numpy as np

from ...data.document import PARAGRAPH_MARK
from ...data.fingerprints import fingerprint, text_digest
from ...data.texts import Row, Step, Texts
from ...encoders.runtime import Runtime
from ...encoders.sentence_vectors import SentenceVectors
from ...features.running_words import RunningWords
from ...features.word_vectors import WordVectors
from .text_tiling import Items

REPRESENTATIONS = ("counts", "trained", "pretrained", "sentences")
_VECTORS = {"vectors": "float32[]"}


def _words(texts: list[str]) -> list[Row]:
    rows = []
    for text in texts:
        words = RunningWords.of(text)
        places = np.flatnonzero(words.is_content[words.sequence])
        marked = [i for i, unit in enumerate(text.split("\n")) if unit.startswith(PARAGRAPH_MARK)]
        openings = np.array(marked or range(words.n_units), np.int32)
        rows.append(
            {
                "hashes": words.hashes,
                "stems": words.stems,
                "sequence": words.sequence[places],
                "places": places,
                "units": words.unit[places],
                "unit_places": words.unit.searchsorted(np.arange(words.n_units + 1)),
                "openings": openings[openings > 0],
            }
        )
    return rows


_WORDS = Step(
    "words",
    _words,
    dict.fromkeys(["hashes", "stems"], "uint64[]")
    | dict.fromkeys(["sequence", "places", "units", "unit_places", "openings"], "int64[]"),
)


def _trained(novels: dict[str, str], texts: list[str]) -> list[Row]:
    """word2vec on the text itself; for a film that adapts a novel, on the novel first. One row for each word."""
    from gensim.models import Word2Vec

    def sentences(words: RunningWords) -> list[list[str]]:
        content = words.is_content[words.sequence]
        stems = words.stems[words.sequence[content]].astype(str).tolist()
        return [stems[start : start + 100] for start in range(0, len(stems), 100)]

    rows = []
    for text in texts:
        words = RunningWords.of(text)
        novel = novels.get(text_digest(text))
        model = Word2Vec(vector_size=100, window=5, min_count=1, sg=1, workers=1, seed=0)
        for stage in filter(None, [novel and sentences(RunningWords.of(novel)), sentences(words)]):
            model.build_vocab(stage, update=bool(model.wv.key_to_index))
            model.train(stage, total_examples=len(stage), epochs=5)
        vectors = np.zeros((len(words.distinct), model.vector_size), np.float32)
        if words.is_content.any():
            vectors[words.is_content] = model.wv[words.stems[words.is_content].astype(str).tolist()]
        rows.append({"vectors": vectors.ravel()})
    return rows


def _encoded(encoder: SentenceVectors, texts: list[str]) -> list[Row]:
    units = [text.replace(f"{PARAGRAPH_MARK} ", "").split("\n") for text in texts]
    vectors = encoder([unit for some in units for unit in some])
    return [{"vectors": part.ravel()} for part in np.split(vectors, np.cumsum(list(map(len, units)))[:-1])]


@dataclass
class Representation:
    name: str
    centre: bool  # subtract the text's mean vector, or else all blocks of one text look alike
    runtime: Runtime = field(default_factory=Runtime)
    word_vectors: WordVectors | None = None
    encoder: SentenceVectors | None = None
    extractor: Path | None = None  # the folder of a tagger, whose propositions weigh the words
    novels: dict[str, str] = field(default_factory=dict)

    def items(self, texts: Texts) -> Iterator[Items]:
        step = None
        if self.encoder:
            step = Step("encoding", partial(_encoded, self.encoder), _VECTORS, self.encoder.fingerprint, parallel=False)
        elif self.name == "trained":
            step = Step("word2vec", partial(_trained, self.novels), _VECTORS, fingerprint(self.novels))
        tables = texts.derive(step) if step else None
        word_weights = texts.derive(self._weights) if self.extractor else None
        for i, row in enumerate(texts.derive(_WORDS)):
            terms = row["sequence"]
            units = row["units"]
            places = row["places"]
            vectors = None
            weights = word_weights[i]["weights"][places] if word_weights else np.ones(len(terms), np.float32)
            if self.encoder:
                terms = units = np.arange(len(row["unit_places"]) - 1)
                places = row["unit_places"][:-1]
                weights = np.ones(len(terms), np.float32)
            if tables and len(terms):
                vectors = tables[i]["vectors"].reshape(len(terms if self.encoder else row["hashes"]), -1)
            elif self.word_vectors:
                vectors = self.word_vectors.of(row["hashes"])
            else:
                terms = row["stems"][terms]
            if self.centre and vectors is not None and len(terms):
                vectors = vectors - np.bincount(terms, weights, len(vectors)) @ vectors / max(weights.sum(), 1e-9)
            yield Items(terms, weights, units, places, row["unit_places"], row["openings"], vectors)

    @cached_property
    def _weights(self) -> Step:
        from ..tagger.weights import weight_step

        assert self.extractor
        return weight_step(self.extractor, self.runtime)

    def save(self, folder: Path) -> None:
        (folder / "representation.json").write_text(json.dumps({"name": self.name, "centre": self.centre}))
        if self.word_vectors:
            np.savez(folder / "words.npz", **vars(self.word_vectors))
        if self.encoder:
            self.encoder.save(folder / "encoder")
        if self.extractor:
            shutil.copytree(self.extractor, folder / "extractor")

    @classmethod
    def load(cls, folder: Path, runtime: Runtime) -> "Representation":
        loaded = cls(**json.loads((folder / "representation.json").read_text()), runtime=runtime)
        if loaded.name == "pretrained":
            loaded.word_vectors = WordVectors.stored(np.load(folder / "words.npz"))
        if loaded.name == "sentences":
            loaded.encoder = SentenceVectors(folder / "encoder", runtime)
        if (folder / "extractor").exists():
            loaded.extractor = folder / "extractor"
        return loaded
