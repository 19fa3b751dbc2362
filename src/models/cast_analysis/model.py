"""Fit the film part of the lead finder."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression

from ...errors import TalkiesError
from ...features.tfidf import Tfidf
from ...linear.ridge import solve_ridge
from ...progress import progress
from ...settings import Amount, Location
from ..kinds import load_predictor
from ..problems.lead import LeadProblem
from ..protocols import Run, Runtime
from .finder import Film, LeadFinder
from .verdict import name_words


@dataclass
class LeadModel:
    """`conf/model/lead.yaml` explains the settings."""

    names: Location | None
    penalty: Amount
    c: Amount

    def __post_init__(self) -> None:
        self._films: dict[str, Film] = {}  # by digest: the folds share most of theirs

    def fit(self, problem: LeadProblem, run: Run) -> LeadFinder:
        reader = self._reader(run)
        digests = problem.texts.digests
        unread = [row for row, digest in enumerate(digests) if digest not in self._films]
        for row in progress(unread, "Reading", unit="film", leave=False):
            document = problem.texts.document(row)
            if not document.start_ms:
                raise TalkiesError(f"{document.id} is a book. Books are judged by rules: use score=EXPORT for them.")
            self._films[digests[row]] = reader.read_film(document)
        films = [self._films[digest] for digest in digests]
        leads = [_sharing_a_name(name, film) for name, film in zip(problem.names, films, strict=True)]
        return self._fit(reader, films, leads, problem.is_female)

    def _reader(self, run: Run) -> LeadFinder:
        """A finder that can read films, but not yet judge them."""
        if not self.names:
            raise TalkiesError(
                "This experiment needs a value for model.names: a run of +experiment=words on first names."
            )
        earlier = run.open_earlier(self.names, "words")
        names = load_predictor(earlier.kind, earlier.folder, Runtime())
        if set(names.classes) != {"female", "male"}:
            raise TalkiesError("model.names needs a run whose classes are female and male.")
        return LeadFinder(names, Tfidf(np.zeros(0), np.zeros(0)), {})

    def _fit(
        self, reader: LeadFinder, films: Sequence[Film], leads: Sequence[np.ndarray], is_female: np.ndarray
    ) -> LeadFinder:
        """`leads` marks, in each film's cast, those who have the lead's name."""
        named = [row for row, is_lead in enumerate(leads) if is_lead.any()]
        if len(set(is_female[named])) < 2:
            raise TalkiesError("Each fold needs films that name a female lead, and films that name a male one.")
        gender_features = np.stack([films[row].gender_features[leads[row].argmax()] for row in named])
        gender_model = LogisticRegression(class_weight="balanced", fit_intercept=False)
        gender_model.fit(gender_features, is_female[named])
        rows = [film.terms for film in films]
        tfidf = Tfidf.fit(rows, min_documents=10, idf_power=0.6)
        features = tfidf.matrix(rows)
        dual, left_out = solve_ridge(features, is_female[:, None].astype(float), self.penalty)
        weights = {
            "standings": _fit_lead_weights([(films[row], leads[row]) for row in named]),
            "clues": gender_model.coef_[0],
            "terms": (features.T @ dual[:, 0]).astype(np.float32),
        }
        finder = replace(reader, tfidf=tfidf, weights=weights)
        # Stacking uses leave-one-out scores, which are distributed as a new film's will be.
        base_scores = np.column_stack([list(map(finder.female_prob, films)), left_out[:, 0] - dual.sum()])
        stacker = LogisticRegression(C=self.c, class_weight="balanced").fit(base_scores, is_female)
        weights["verdict"] = np.append(stacker.coef_[0], stacker.intercept_)
        return finder


def _sharing_a_name(name: str, film: Film) -> np.ndarray:
    """A mask of the cast. Dialogue seldom uses a screenplay's full name, so any part of it will do."""
    words = name_words(name)
    return np.array([not words.isdisjoint(name_words(" ".join(character.aliases))) for character in film.cast], bool)


def _fit_lead_weights(examples: list[tuple[Film, np.ndarray]]) -> np.ndarray:
    """Softmax regression over each film's cast: loss = |weights|^2 / 2 - sum of log P(a true lead)."""

    def loss_and_gradient(weights: np.ndarray) -> tuple[float, np.ndarray]:
        loss = weights @ weights / 2
        gradient = weights.copy()
        for film, is_lead in examples:
            probs = film.probs(weights) + 1e-12
            likelihood = probs @ is_lead
            loss -= np.log(likelihood)
            gradient += (probs - probs * is_lead / likelihood) @ film.lead_features
        return loss, gradient

    return minimize(loss_and_gradient, np.zeros(examples[0][0].lead_features.shape[1]), jac=True, method="L-BFGS-B").x
