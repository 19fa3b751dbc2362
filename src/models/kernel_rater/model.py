"""Fit the kernel rater: ridge regression with a linear, a bell-shaped and a TF-IDF part, solved exactly."""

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
from .predictor import FIGURES, Describer, KernelRater, bell

_STEP = 0.5  # in difficulty, from one version of an article to the next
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
        describer = self._describer(run)
        figures, meanings = describer(problem.texts)
        scales = [self.figure_scale / figures.shape[1] ** 0.5] * figures.shape[1] + [
            self.meaning_scale
        ] * meanings.shape[1]
        arrays = {"centre": figures.mean(0), "spread": figures.std(0) + 1e-9, "scales": np.array(scales)}
        rater = KernelRater(describer, None, arrays)
        points = rater.points(problem.texts).astype(np.float16).astype(np.float32)  # as the export will hold them
        kernel = self.rbf_weight * bell(points, points) + self.linear_weight * points @ points.T
        if self.term_weight:
            rows = term_step(pairs=True).compute(problem.texts)
            rater.tfidf = replace(Tfidf.fit(rows, 2, 1.0, 3), pair_length=0.7)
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
            n, scale = figures.shape[1], scales[0]
            arrays["slopes"][:n] += self._lean(rater, problem.versions, points[:, :n] / scale) / scale
        return rater

    def _lean(self, rater: KernelRater, versions: list[list[str]], rated: np.ndarray) -> np.ndarray:
        """Slopes for the figures' z-scores that set an article's versions a step apart, and move `rated` little."""
        n, scale = rated.shape[1], rater.arrays["scales"][0]

        def means(text: str) -> np.ndarray:
            some = excerpts_of(text)
            return np.append(rater.points(some)[:, :n].mean(0) / scale, rater.rate(some).mean())

        steps = np.diff([list(map(means, article)) for article in versions], axis=1).reshape(-1, n + 1)
        figures, weight = steps[:, :n], self.version_weight * len(rated) / len(steps)
        squares = rated.T @ rated + weight * figures.T @ figures + 0.01 * len(rated) * np.eye(n)
        return np.linalg.solve(squares, weight * figures.T @ (_STEP - steps[:, n]))

    def _describer(self, run: Run) -> Describer:
        for name in self.figures:
            check_choice("model.figures", name, FIGURES)
        if not (self.figures or self.word_levels):
            raise TalkiesError("Give model.figures or model.word_levels.")
        describer = Describer(self.figures, None, None)
        if self.word_levels:
            earlier = run.open_earlier(self.word_levels, "words")
            describer.word_levels = load_predictor(earlier.kind, earlier.folder, Runtime())
        if self.encoder:
            describer.vectors = SentenceVectors(self.encoder, run.trainer.runtime).english_vectors(96, smoothing=1e-3)
        return describer
