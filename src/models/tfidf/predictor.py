"""A linear model over TF-IDF vectors, in numpy alone."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...data.texts import Texts
from ...features.tfidf import Tfidf
from ...features.words import WORD_COUNTS
from ..protocols import Runtime


@dataclass
class TfidfPredictor:
    tfidf: Tfidf
    weights: np.ndarray  # [terms, labels]
    bias: np.ndarray
    kind = "tfidf_linear"

    def predict(self, texts: Texts) -> np.ndarray:
        vectors = map(self.tfidf.vector, texts.derive(WORD_COUNTS))
        logits = np.stack([values @ self.weights[columns] for columns, values in vectors]) + self.bias
        return np.exp(-np.logaddexp(0, -logits))

    def save(self, folder: Path) -> None:
        (folder / "terms.txt").write_text("\n".join(self.tfidf.terms), "utf-8")
        np.savez(folder / "weights.npz", idf=self.tfidf.idf, weights=self.weights, bias=self.bias)


def load(folder: Path, runtime: Runtime) -> TfidfPredictor:
    with np.load(folder / "weights.npz") as arrays:
        terms = (folder / "terms.txt").read_text("utf-8").split("\n")
        return TfidfPredictor(Tfidf(terms, arrays["idf"]), arrays["weights"], arrays["bias"])
