"""The tagger reads a sentence once to find its predicates, and again for each, marked, to find its arguments."""

from collections.abc import Iterator, Sequence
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
_OUTSIDE, _PREDICATE, _ARGUMENT = range(3)  # a tag's role is (its index + 1) // 2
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
        start = verb[0]
        end = verb[-1] + 1
        while start and words[start - 1] in _BEFORE_VERB:
            start -= 1
        while end < len(words) - 1 and words[end] in _AFTER_VERB:
            end += 1
        roles[start : verb[0]] = _PREDICATE
        roles[verb[-1] : end] = _PREDICATE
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
        chunking = self.scorer.chunking
        encodings = self.scorer.fast_tokenizer.encode_batch_fast([f" {w}" for w in distinct], add_special_tokens=False)
        pieces = {word: encoding.ids or [chunking.pad_id] for word, encoding in zip(distinct, encodings, strict=True)}
        room = chunking.body - 1  # one is left for the marker
        tokenised = []
        for sentence in sentences:
            word_starts = np.cumsum([0, *(len(pieces[word]) for word in sentence)])[:-1]
            ids = np.array([id for word in sentence for id in pieces[word]][:room], np.int64)
            tokenised.append((ids, word_starts[word_starts < room]))
        return tokenised

    def marked(self, ids: np.ndarray, word_starts: np.ndarray, head: int) -> tuple[np.ndarray, np.ndarray]:
        return np.insert(ids, word_starts[head], self.scorer.marker), word_starts + (word_starts >= word_starts[head])

    def extract(self, sentences: Sequence[Sentence]) -> list[list[Extraction]]:
        tokenised = self.tokenise(sentences)
        predicates = [
            (i, head, prob) for i, probs in enumerate(self._predicate_probs(tokenised)) for head, prob in probs.items()
        ]
        marked = [self.marked(*tokenised[i], head) for i, head, _ in predicates]
        logits = self.scorer.score([ids for ids, _ in marked])
        found: list[list[Extraction]] = [[] for _ in sentences]
        for (i, head, prob), (_, word_starts), token_logits in zip(predicates, marked, logits, strict=True):
            tags, mean_role_prob = _decode(softmax(token_logits[word_starts], 1), head)
            tags = np.pad(tags, (0, len(sentences[i]) - len(tags)))
            found[i].append(Extraction(tags, prob**0.25 * mean_role_prob))
        return found

    def _predicate_probs(self, tokenised: list[tuple[np.ndarray, np.ndarray]]) -> Iterator[dict[int, float]]:
        """For each sentence, the words that may be predicates."""
        logits = self.scorer.score([ids for ids, _ in tokenised])
        for (_, word_starts), token_logits in zip(tokenised, logits, strict=True):
            probs = softmax(token_logits[word_starts], 1)[:, TAGS.index("P-B")] if len(token_logits) else np.zeros(0)
            yield {int(word): float(probs[word]) for word in np.flatnonzero(probs > _MIN_PROB)}

    def propositions(self, sentences: Sequence[Sentence]) -> list[list[Proposition]]:
        return [
            list(filter(None, (extraction.proposition(sentence) for extraction in extractions)))
            for sentence, extractions in zip(sentences, self.extract(sentences), strict=True)
        ]

    def save(self, folder: Path) -> None:
        self.scorer.save(folder)


def _decode(probs: np.ndarray, head: int) -> tuple[np.ndarray, float]:
    """From [words, tags]: each word's likeliest role, then B or I within it. Also the roles' mean probability."""
    role_probs = np.add.reduceat(probs, [0, 1, 3], 1)  # [words, roles]
    roles = role_probs.argmax(1)
    roles[head] = _PREDICATE
    words = np.arange(len(roles))
    begin_tags = 2 * roles - 1
    is_inside = probs[words, begin_tags + 1] > probs[words, begin_tags]
    return np.where(roles == _OUTSIDE, 0, begin_tags + is_inside), float(role_probs.max(1).mean())


def load(folder: Path, runtime: Runtime) -> Tagger:
    return Tagger(TokenScorer.load(folder, runtime))
