"""The tagger reads a sentence once to find its predicates, and again for each, marked, to find its arguments."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import numpy as np
from scipy.special import softmax

from ...data.corpora.propositions import Proposition, Sentence
from ...encoders.token_scorer import TokenScorer
from ..protocols import Runtime

# Arguments are told apart by their order, as CaRB scores them, so they share their tags.
TAGS = ("O", "P-B", "P-I", "A-B", "A-I")
_OUTSIDE, _PREDICATE, _ARGUMENT = 0, 1, 2  # a tag's role is (its index + 1) // 2
_MIN_PROB = 0.2  # of a predicate

# OIE2016 tags the bare verb. A relation, as CaRB has it, takes in the words that lean on that.
_BEFORE_VERB = frozenset(
    "am is are was were be been being has have had do does did will would can could may might must shall should "
    "not n't also".split()
)
_AFTER_VERB = frozenset("about as at by down for from in into of off on out over through to up with".split())


@dataclass(frozen=True)
class Extraction:
    tags: np.ndarray  # index into TAGS for each word
    confidence: float

    def proposition(self, words: Sentence) -> Proposition | None:
        roles = (self.tags + 1) // 2
        verb = np.flatnonzero(roles == _PREDICATE)
        start, end = verb[0], verb[-1] + 1
        while start and words[start - 1] in _BEFORE_VERB:
            start -= 1
        while end < len(words) - 1 and words[end] in _AFTER_VERB:
            end += 1
        roles[start : verb[0]] = roles[verb[-1] : end] = _PREDICATE
        spans = np.cumsum(self.tags == TAGS.index("A-B")) + np.cumsum(roles != _ARGUMENT)
        places = np.flatnonzero(roles == _ARGUMENT)
        arguments = [" ".join(words[i] for i in span) for _, span in groupby(places, spans.__getitem__)]
        # The subject is the argument nearest before the verb, whatever opens the sentence.
        if n_before := len(set(spans[places[places < start]])):
            arguments = [arguments[n_before - 1], *arguments[n_before:], *arguments[: n_before - 1]]
        relation = " ".join(words[i] for i in np.flatnonzero(roles == _PREDICATE))
        return Proposition(relation, tuple(arguments), self.confidence) if len(arguments) > 1 else None


@dataclass
class Tagger:
    scorer: TokenScorer
    kind = "proposition_tagger"

    def tokenise(self, sentences: Sequence[Sentence]) -> list[tuple[np.ndarray, np.ndarray]]:
        """Ids, and the place of each word's first token. Words that do not fit the window are left out."""
        distinct = list({word: None for sentence in sentences for word in sentence})
        encodings = self.scorer.tokenizer.encode_batch_fast([f" {w}" for w in distinct], add_special_tokens=False)
        pieces = {
            w: encoding.ids or [self.scorer.chunking.pad_id] for w, encoding in zip(distinct, encodings, strict=True)
        }
        room, tokenised = self.scorer.chunking.body - 1, []
        for sentence in sentences:
            firsts = np.cumsum([0, *(len(pieces[word]) for word in sentence)])[:-1]
            ids = np.array([id for word in sentence for id in pieces[word]][:room], np.int64)
            tokenised.append((ids, firsts[firsts < room]))
        return tokenised

    def marked(self, ids: np.ndarray, firsts: np.ndarray, head: int) -> tuple[np.ndarray, np.ndarray]:
        return np.insert(ids, firsts[head], self.scorer.marker), firsts + (firsts >= firsts[head])

    def extract(self, sentences: Sequence[Sentence]) -> list[list[Extraction]]:
        tokenised = self.tokenise(sentences)
        heads = []
        for i, scores in enumerate(self.scorer.score([ids for ids, _ in tokenised])):
            probs = softmax(scores[tokenised[i][1]], 1)[:, TAGS.index("P-B")] if len(scores) else np.zeros(0)
            heads += [(i, int(head), float(probs[head])) for head in np.flatnonzero(probs > _MIN_PROB)]
        marked = [self.marked(*tokenised[i], head) for i, head, _ in heads]
        found: list[list[Extraction]] = [[] for _ in sentences]
        scored = self.scorer.score([ids for ids, _ in marked])
        for (i, head, chance), (_, firsts), scores in zip(heads, marked, scored, strict=True):
            probs = softmax(scores[firsts], 1)
            roles = np.add.reduceat(probs, [0, 1, 3], 1)
            role = roles.argmax(1)
            role[head] = _PREDICATE
            inside = probs[np.arange(len(role)), 2 * role] > probs[np.arange(len(role)), 2 * role - 1]
            tags = np.where(role == _OUTSIDE, 0, 2 * role - 1 + inside)
            confidence = chance**0.25 * float(roles.max(1).mean())
            found[i].append(Extraction(np.pad(tags, (0, len(sentences[i]) - len(tags))), confidence))
        return found

    def propositions(self, sentences: Sequence[Sentence]) -> list[list[Proposition]]:
        return [
            list(filter(None, (extraction.proposition(sentence) for extraction in extractions)))
            for sentence, extractions in zip(sentences, self.extract(sentences), strict=True)
        ]

    def save(self, folder: Path) -> None:
        self.scorer.save(folder)


def load(folder: Path, runtime: Runtime) -> Tagger:
    return Tagger(TokenScorer.load(folder, runtime))
