"""Rate an excerpt from its figures, its words and their embeddings, in numpy alone."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...features.readability import Excerpt
from ...features.tfidf import Tfidf
from ...features.word_vectors import WordVectors, unit_length
from ...features.words import hash_words, split_words, term_step
from ..letters import predictor as letters
from ..protocols import Runtime

FIGURES = ("flesch", "formulas", "frequency", "build")
_FARTHEST = 4  # standard deviations


@dataclass
class Describer:
    figures: list[str]
    word_levels: letters.LetterClassifier | None
    vectors: WordVectors | None

    def __call__(self, texts: list[str]) -> tuple[np.ndarray, np.ndarray]:
        """[texts, figures], and each text's mean embedding."""
        figures, meanings = [], []
        for text in texts:
            excerpt = Excerpt(text)
            figures.append([value for name in self.figures for value in getattr(excerpt, name)()])
            if self.word_levels:
                figures[-1] += self.word_levels.probs(sorted(set(excerpt.content))).mean(0).tolist()
            meanings.append(self.vectors.of(hash_words(split_words(text))).sum(0) if self.vectors else [])
        return np.array(figures), unit_length(np.array(meanings, np.float32))


def bell(points: np.ndarray, others: np.ndarray) -> np.ndarray:
    squares = np.square(points).sum(1)[:, None] + np.square(others).sum(1) - 2 * points @ others.T
    return np.exp(-squares / 2)


@dataclass
class KernelRater:
    describer: Describer
    tfidf: Tfidf | None
    arrays: dict[str, np.ndarray]
    kind = "kernel_rater"
    light = True

    def points(self, texts: list[str]) -> np.ndarray:
        figures, meanings = self.describer(texts)
        scores = ((figures - self.arrays["centre"]) / self.arrays["spread"]).clip(-_FARTHEST, _FARTHEST)
        return (np.hstack([scores, meanings]) * self.arrays["scales"]).astype(np.float32)

    def rate(self, texts: list[str]) -> np.ndarray:
        points, arrays = self.points(texts), self.arrays
        ratings = arrays["bias"] + points @ arrays["slopes"] + bell(points, arrays["support"]) @ arrays["dual"]
        if self.tfidf:
            vectors = map(self.tfidf.vector, term_step(pairs=True).compute(texts))
            ratings += [values @ arrays["term_weights"][columns] for columns, values in vectors]
        return ratings

    def save(self, folder: Path) -> None:
        arrays = self.arrays | {"support": self.arrays["support"].astype(np.float16)}
        np.savez_compressed(
            folder / "rater.npz", figures=np.array(self.describer.figures, str), allow_pickle=False, **arrays
        )
        if self.tfidf:
            np.savez_compressed(folder / "terms.npz", **vars(self.tfidf))
        if self.describer.vectors:
            np.savez_compressed(folder / "words.npz", **vars(self.describer.vectors))
        if self.describer.word_levels:
            self.describer.word_levels.save(folder)


def load(folder: Path, runtime: Runtime) -> KernelRater:
    found = {
        name: dict(np.load(file)) for name in ("rater", "terms", "words") if (file := folder / f"{name}.npz").exists()
    }
    arrays = found["rater"] | {"support": found["rater"]["support"].astype(np.float32)}
    describer = Describer(
        arrays.pop("figures").tolist(),
        letters.load(folder, runtime) if (folder / letters.FILE).exists() else None,
        WordVectors.stored(found["words"]) if "words" in found else None,
    )
    return KernelRater(describer, Tfidf.stored(found["terms"]) if "terms" in found else None, arrays)
