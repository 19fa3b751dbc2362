"""Rate an excerpt from its readability features, its words and their embeddings, in numpy alone."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...features.readability import Excerpt
from ...features.tfidf import Tfidf
from ...features.word_vectors import WordVectors, unit_length
from ...features.words import hash_words, split_words, term_step
from ..letters import predictor as letters
from ..protocols import Runtime

FEATURE_GROUPS = ("flesch", "formulas", "frequency", "build")
_MAX_Z_SCORE = 4


@dataclass
class Featuriser:
    groups: list[str]  # of FEATURE_GROUPS
    word_levels: letters.LetterClassifier | None
    vectors: WordVectors | None

    def __call__(self, texts: list[str]) -> tuple[np.ndarray, np.ndarray]:
        """[texts, features], and each text's mean embedding."""
        features = []
        embeddings = []
        for text in texts:
            excerpt = Excerpt(text)
            features.append([value for name in self.groups for value in getattr(excerpt, name)()])
            if self.word_levels:
                features[-1] += self.word_levels.probs(sorted(set(excerpt.content))).mean(0).tolist()
            embeddings.append(self.vectors.of(hash_words(split_words(text))).sum(0) if self.vectors else [])
        return np.array(features), unit_length(np.array(embeddings, np.float32))


def rbf_kernel(points: np.ndarray, others: np.ndarray) -> np.ndarray:
    """exp(-|point - other|^2 / 2), as [points, others]."""
    squares = np.square(points).sum(1)[:, None] + np.square(others).sum(1) - 2 * points @ others.T
    return np.exp(-squares / 2)


@dataclass
class KernelRater:
    featuriser: Featuriser
    tfidf: Tfidf | None
    arrays: dict[str, np.ndarray]
    kind = "kernel_rater"
    light = True

    def points(self, features: np.ndarray, embeddings: np.ndarray) -> np.ndarray:
        """[texts, features + width]: the inputs of the linear and RBF kernels."""
        z_scores = ((features - self.arrays["centre"]) / self.arrays["spread"]).clip(-_MAX_Z_SCORE, _MAX_Z_SCORE)
        return (np.hstack([z_scores, embeddings]) * self.arrays["scales"]).astype(np.float32)

    def rate(self, texts: list[str]) -> np.ndarray:
        return self.rate_points(self.points(*self.featuriser(texts)), texts)

    def rate_points(self, points: np.ndarray, texts: list[str]) -> np.ndarray:
        arrays = self.arrays
        ratings = arrays["bias"] + points @ arrays["slopes"] + rbf_kernel(points, arrays["support"]) @ arrays["dual"]
        if self.tfidf:
            vectors = map(self.tfidf.vector, term_step(pairs=True).compute(texts))
            ratings += [values @ arrays["term_weights"][columns] for columns, values in vectors]
        return ratings

    def save(self, folder: Path) -> None:
        arrays = self.arrays | {"support": self.arrays["support"].astype(np.float16)}
        np.savez_compressed(
            folder / "rater.npz", figures=np.array(self.featuriser.groups, str), allow_pickle=False, **arrays
        )
        if self.tfidf:
            np.savez_compressed(folder / "terms.npz", **vars(self.tfidf))
        if self.featuriser.vectors:
            np.savez_compressed(folder / "words.npz", **vars(self.featuriser.vectors))
        if self.featuriser.word_levels:
            self.featuriser.word_levels.save(folder)


def load(folder: Path, runtime: Runtime) -> KernelRater:
    files = [folder / f"{name}.npz" for name in ("rater", "terms", "words")]
    found = {file.stem: dict(np.load(file)) for file in files if file.exists()}
    arrays = found["rater"] | {"support": found["rater"]["support"].astype(np.float32)}
    featuriser = Featuriser(
        arrays.pop("figures").tolist(),
        letters.load(folder, runtime) if (folder / letters.FILE).exists() else None,
        WordVectors.stored(found["words"]) if "words" in found else None,
    )
    return KernelRater(featuriser, Tfidf.stored(found["terms"]) if "terms" in found else None, arrays)
