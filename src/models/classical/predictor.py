"""The fitted classical pipeline."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...data.texts import Texts
from ...features.lemmas import LemmaTerms
from ...features.tfidf import Tfidf
from ..protocols import Runtime
from . import joint
from .learners import Forest, Learner, Softmax

_LEARNERS = {"Softmax": Softmax, "Forest": Forest}


@dataclass
class ClassicalPredictor:
    terms: LemmaTerms
    tfidf: Tfidf
    selected: np.ndarray  # columns of the TF-IDF vectors
    method: str
    learners: list[Learner]
    label_sets: np.ndarray  # the classes of a label powerset
    kind = "classical"
    light = True

    def features(self, texts: Texts) -> np.ndarray:
        return self.tfidf.matrix(texts.derive(self.terms.hashed))[:, self.selected].toarray()

    def decide(self, texts: Texts) -> joint.Answer:
        features = self.features(texts)
        if self.method == "powerset":
            return joint.label_powerset(self.learners[0], self.label_sets, features)
        return (joint.classifier_chain if self.method == "chain" else joint.binary_relevance)(self.learners, features)

    def predict(self, texts: Texts) -> np.ndarray:
        return self.decide(texts)[0]

    def save(self, folder: Path) -> None:
        learners = [type(learner).__name__ for learner in self.learners]
        settings = {"terms": vars(self.terms), "method": self.method, "learners": learners}
        (folder / "classical.json").write_text(json.dumps(settings))
        np.savez_compressed(
            folder / "features.npz", **vars(self.tfidf), selected=self.selected, label_sets=self.label_sets
        )
        for i, learner in enumerate(self.learners):
            np.savez_compressed(folder / f"learner{i}.npz", **vars(learner))


def load(folder: Path, runtime: Runtime) -> ClassicalPredictor:
    def arrays(name: str) -> dict:
        with np.load(folder / f"{name}.npz") as saved:
            return dict(saved)

    settings = json.loads((folder / "classical.json").read_text())
    features = arrays("features")
    learners = [_LEARNERS[name](**arrays(f"learner{i}")) for i, name in enumerate(settings["learners"])]
    return ClassicalPredictor(
        LemmaTerms(**settings["terms"]),
        Tfidf.stored(features),
        features["selected"],
        settings["method"],
        learners,
        features["label_sets"],
    )
