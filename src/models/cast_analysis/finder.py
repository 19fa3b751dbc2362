"""Find the lead of a book by rules, and of a film with a small fitted model."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...data.document import Document
from ...features.mentions import Story
from ...features.tfidf import Tfidf
from ...features.words import term_step
from ...linear.calibration import logit, sigmoid
from ..letters import predictor as letters
from ..protocols import Runtime
from .cast import Character, find_cast
from .dialogue import gender_features, lead_features
from .prose import prose_lead
from .verdict import Lead, evidence_for, gender_of, roles

_MIN_FILM_WORDS = 1500  # under this, the features of a whole film say nothing
_TOSS_UP = 0.1  # log odds
_CANDIDATES = 15


@dataclass(frozen=True)
class Film:
    """All that the fitted model needs of a film."""

    cast: list[Character]
    lead_features: np.ndarray  # [cast, features]
    gender_features: np.ndarray  # likewise
    terms: dict[str, np.ndarray]

    def probs(self, weights: np.ndarray) -> np.ndarray:
        """Of each character being the lead."""
        logits = self.lead_features @ weights
        return np.exp(logits - np.logaddexp.reduce(logits))


@dataclass
class LeadFinder:
    names: letters.LetterClassifier
    tfidf: Tfidf
    # "standings" weighs the lead features, "clues" the gender features, "terms" TF-IDF, and "verdict" stacks them.
    weights: dict[str, np.ndarray]
    kind = "lead_finder"

    def cast(self, story: Story) -> list[Character]:
        female = self.names.classes.index("female")
        return find_cast(story, lambda name: float(logit(self.names.probs([name])[0, female])) if name.isalpha() else 0)

    def read_film(self, document: Document) -> Film:
        story = Story.of(document)
        cast = self.cast(story)[:_CANDIDATES]
        return Film(
            cast,
            np.array([lead_features(character, len(story.text)) for character in cast]),
            np.array([gender_features(character) for character in cast]),
            term_step(pairs=False).compute([document.text])[0],
        )

    def find(self, document: Document) -> Lead:
        if document.start_ms:
            return self.film_lead(self.read_film(document))
        story = Story.of(document)
        cast = self.cast(story)
        lead = prose_lead(story, cast)
        lead.characters = roles(cast)
        return lead

    def female_prob(self, film: Film) -> float:
        """The probability that the lead is female, from the characters alone."""
        if not film.cast:
            return 0.5
        return float(film.probs(self.weights["standings"]) @ sigmoid(film.gender_features @ self.weights["clues"]))

    def film_lead(self, film: Film) -> Lead:
        """The log odds take a female and a male lead as equally likely before the film is read."""
        columns, values = self.tfidf.vector(film.terms)
        log_odds = (
            np.array([self.female_prob(film), values @ self.weights["terms"][columns], 1]) @ self.weights["verdict"]
        )
        order = np.argsort(-film.probs(self.weights["standings"])) if film.cast else np.arange(0)
        ranked = [film.cast[i] for i in order if len(film.cast[i].mentions) > 1]
        if film.terms["counts"].sum() < _MIN_FILM_WORDS:
            if not ranked:
                return Lead(None, "unknown", ["no one is named more than once"])
            return Lead(ranked[0].name, gender_of(ranked[0].log_odds), evidence_for(ranked[0]), roles(ranked))
        evidence = [f"the dialogue as a whole suggests a female lead at {sigmoid(log_odds):.0%}"]
        if abs(log_odds) < _TOSS_UP and {gender_of(character.log_odds) for character in ranked[:2]} == {
            "female",
            "male",
        }:
            evidence.append(f"{ranked[0].name} and {ranked[1].name} stand out alike")
            return Lead(ranked[0].name, "mixed", evidence, roles(ranked))
        # The lead is the first whose own gender does not clearly contradict that.
        lead = next((character for character in ranked[:5] if character.log_odds * np.sign(log_odds) > -2), None)
        if lead:
            evidence += [f"spoken to by name {lead.count('called')} times", *evidence_for(lead)]
        return Lead(lead.name if lead else None, "female" if log_odds > 0 else "male", evidence, roles(ranked))

    def save(self, folder: Path) -> None:
        self.names.save(folder)
        np.savez_compressed(folder / "terms.npz", **vars(self.tfidf))
        np.savez_compressed(folder / "weights.npz", allow_pickle=False, **self.weights)


def load(folder: Path, runtime: Runtime) -> LeadFinder:
    with np.load(folder / "terms.npz") as terms, np.load(folder / "weights.npz") as weights:
        return LeadFinder(letters.load(folder, runtime), Tfidf.stored(terms), dict(weights))
