"""Fit the kernel rater: kernel ridge regression on the sum of an RBF, a linear and a TF-IDF kernel."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import linalg

from ...encoders.sentence_vectors import SentenceVectors
from ...errors import TalkiesError, check_choice
from ...features.tfidf import Tfidf
from ...features.words import term_step
from ...settings import Amount, Location
from ..grader import excerpts_of
from ..kinds import load_predictor
from ..problems.level import RatingProblem
from ..protocols import Run, Runtime
from .predictor import FEATURE_GROUPS, Featuriser, KernelRater, rbf_kernel

_VERSION_GAP = 0.5  # in difficulty, from one version of an article to the next
MAX_TEXTS = 20_000  # memory grows with the square of this


@dataclass
class KernelModel:
    """`conf/model/kernel_rater.yaml` explains the settings."""

    figures: list[str]
    word_levels: Location | None
    encoder: Location | None
    figure_scale: Amount
    meaning_scale: Amount
    rbf_weight: Amount
    linear_weight: Amount
    term_weight: Amount
    penalty: Amount
    version_weight: Amount

    def fit(self, problem: RatingProblem, run: Run) -> KernelRater:
        if len(problem.texts) > MAX_TEXTS:
            raise TalkiesError(f"model=kernel_rater takes up to {MAX_TEXTS:,} training texts.")
        featuriser = self._featuriser(run)
        features, embeddings = featuriser(problem.texts)
        n_features = features.shape[1]
        feature_scale = self.figure_scale / n_features**0.5
        scales = np.repeat([feature_scale, self.meaning_scale], [n_features, embeddings.shape[1]])
        arrays = {"centre": features.mean(0), "spread": features.std(0) + 1e-9, "scales": scales}
        rater = KernelRater(featuriser, None, arrays)
        points = rater.points(features, embeddings).astype(np.float16).astype(np.float32)  # as an export holds them
        kernel = self.rbf_weight * rbf_kernel(points, points) + self.linear_weight * points @ points.T
        if self.term_weight:
            rows = term_step(pairs=True).compute(problem.texts)
            rater.tfidf = replace(
                Tfidf.fit(rows, min_documents=2, idf_power=1.0, min_pair_documents=3), pair_length=0.7
            )
            terms = rater.tfidf.matrix(rows)
            kernel += self.term_weight * (terms @ terms.T).toarray()
        mean = problem.difficulty.mean()
        dual = linalg.solve(kernel + self.penalty * np.eye(len(kernel)), problem.difficulty - mean, assume_a="sym")
        n_support = len(dual) if self.rbf_weight else 0
        arrays |= {"bias": mean, "slopes": self.linear_weight * dual @ points}
        arrays |= {"support": points[:n_support], "dual": self.rbf_weight * dual[:n_support]}
        if self.term_weight:
            arrays["term_weights"] = (self.term_weight * (terms.T @ dual)).astype(np.float32)
        if problem.versions and self.version_weight:
            z_scores = points[:, :n_features] / feature_scale
            arrays["slopes"][:n_features] += self._version_slopes(rater, problem.versions, z_scores) / feature_scale
        return rater

    def _version_slopes(self, rater: KernelRater, versions: list[list[str]], z_scores: np.ndarray) -> np.ndarray:
        """Extra slopes w that set an article's versions apart, and change the training texts' ratings little.

        With dz and dr the differences in z-scores and rating from one version to the next, w minimises

            mean((z_scores @ w)^2) + version_weight * mean((dr + dz @ w - gap)^2) + 0.01 * |w|^2
        """
        n_texts, n_features = z_scores.shape
        scale = rater.arrays["scales"][0]

        def mean_z_scores_and_rating(text: str) -> np.ndarray:
            excerpts = excerpts_of(text)
            points = rater.points(*rater.featuriser(excerpts))
            return np.append(points[:, :n_features].mean(0) / scale, rater.rate_points(points, excerpts).mean())

        means = [[mean_z_scores_and_rating(text) for text in article] for article in versions]
        differences = np.diff(means, axis=1).reshape(-1, n_features + 1)
        dz = differences[:, :-1]
        dr = differences[:, -1]
        weight = self.version_weight * n_texts / len(differences)
        gram = z_scores.T @ z_scores + weight * dz.T @ dz + 0.01 * n_texts * np.eye(n_features)
        return np.linalg.solve(gram, weight * dz.T @ (_VERSION_GAP - dr))

    def _featuriser(self, run: Run) -> Featuriser:
        for name in self.figures:
            check_choice("model.figures", name, FEATURE_GROUPS)
        if not (self.figures or self.word_levels):
            raise TalkiesError("Give model.figures or model.word_levels.")
        featuriser = Featuriser(self.figures, None, None)
        if self.word_levels:
            earlier = run.open_earlier(self.word_levels, "words")
            featuriser.word_levels = load_predictor(earlier.kind, earlier.folder, Runtime())
        if self.encoder:
            featuriser.vectors = SentenceVectors(self.encoder, run.trainer.runtime).english_vectors(96, smoothing=1e-3)
        return featuriser
