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
from .dialogue import gender_clues, standing
from .prose import prose_lead
from .verdict import Lead, evidence_for, gender_of, roles

_FEWEST_FILM_WORDS = 1500  # under this, the figures of a whole film say nothing
_TOSS_UP = 0.1  # log odds
_CANDIDATES = 15


@dataclass(frozen=True)
class Film:
    """All that the fitted model needs of a film."""

    cast: list[Character]
    standings: np.ndarray  # [cast, figures]
    clues: np.ndarray  # likewise
    terms: dict[str, np.ndarray]

    def probs(self, standing_weights: np.ndarray) -> np.ndarray:
        """Of each character being the lead."""
        logits = self.standings @ standing_weights
        return np.exp(logits - np.logaddexp.reduce(logits))


@dataclass
class LeadFinder:
    names: letters.LetterClassifier
    tfidf: Tfidf
    weights: dict[str, np.ndarray]  # of the standings, the clues, the terms, and the verdict's three parts
    kind = "lead_finder"

    def cast(self, story: Story) -> list[Character]:
        female = self.names.classes.index("female")
        return find_cast(story, lambda name: float(logit(self.names.probs([name])[0, female])) if name.isalpha() else 0)

    def read_film(self, document: Document) -> Film:
        cast = self.cast(story := Story.of(document))
        terms = term_step(pairs=False).compute([document.text])[0]
        cast = cast[:_CANDIDATES]
        standings = np.array([standing(character, len(story.text)) for character in cast])
        return Film(cast, standings, np.array(list(map(gender_clues, cast))), terms)

    def find(self, document: Document) -> Lead:
        if document.start_ms:
            return self.film_lead(self.read_film(document))
        lead = prose_lead(story := Story.of(document), cast := self.cast(story))
        lead.characters = roles(cast)
        return lead

    def by_cast(self, film: Film) -> float:
        """The chance that the lead is female, from the characters alone."""
        if not film.cast:
            return 0.5
        return float(film.probs(self.weights["standings"]) @ sigmoid(film.clues @ self.weights["clues"]))

    def film_lead(self, film: Film) -> Lead:
        """The log odds take a female and a male lead as equally likely before the film is read."""
        columns, values = self.tfidf.vector(film.terms)
        odds = np.array([self.by_cast(film), values @ self.weights["terms"][columns], 1]) @ self.weights["verdict"]
        order = np.argsort(-film.probs(self.weights["standings"])) if film.cast else np.arange(0)
        ranked = [film.cast[i] for i in order if len(film.cast[i].mentions) > 1]
        if film.terms["counts"].sum() < _FEWEST_FILM_WORDS:
            if not ranked:
                return Lead(None, "unknown", ["no one is named more than once"])
            return Lead(ranked[0].name, gender_of(ranked[0].odds), evidence_for(ranked[0]), roles(ranked))
        evidence = [f"the dialogue as a whole suggests a female lead at {sigmoid(odds):.0%}"]
        if abs(odds) < _TOSS_UP and {gender_of(character.odds) for character in ranked[:2]} == {"female", "male"}:
            evidence.append(f"{ranked[0].name} and {ranked[1].name} stand out alike")
            return Lead(ranked[0].name, "mixed", evidence, roles(ranked))
        if lead := next((character for character in ranked[:5] if character.odds * np.sign(odds) > -2), None):
            evidence += [f"spoken to by name {lead.count('called')} times", *evidence_for(lead)]
        return Lead(lead.name if lead else None, "female" if odds > 0 else "male", evidence, roles(ranked))

    def save(self, folder: Path) -> None:
        self.names.save(folder)
        np.savez_compressed(folder / "terms.npz", **vars(self.tfidf))
        np.savez_compressed(folder / "weights.npz", allow_pickle=False, **self.weights)


def load(folder: Path, runtime: Runtime) -> LeadFinder:
    with np.load(folder / "terms.npz") as terms, np.load(folder / "weights.npz") as weights:
        return LeadFinder(letters.load(folder, runtime), Tfidf.stored(terms), dict(weights))
