"""From base learners to each label's probability and the likeliest set of labels."""

import numpy as np

from .learners import Learner

BEAM = 256  # label sets that a chain keeps: all of them, up to 8 labels
_TEXTS_AT_ONCE = 64

Answer = tuple[np.ndarray, np.ndarray]  # probabilities and choices, each [texts, labels]


def binary_relevance(learners: list[Learner], features: np.ndarray) -> Answer:
    probabilities = np.stack([learner.probabilities(features)[:, 1] for learner in learners], axis=1)
    return probabilities, probabilities > 0.5


def label_powerset(learner: Learner, label_sets: np.ndarray, features: np.ndarray) -> Answer:
    joint = learner.probabilities(features)
    return (joint @ label_sets).clip(0, 1), label_sets[joint.argmax(1)]


def with_labels(features: np.ndarray, earlier: np.ndarray) -> np.ndarray:
    """A chain's input. Absence has a column too, since multinomial naive Bayes sees nothing in a zero."""
    return np.hstack([features, earlier, ~earlier], dtype=np.float32)


def classifier_chain(learners: list[Learner], features: np.ndarray) -> Answer:
    """The mode of the joint distribution, where a greedy chain would commit to each label in turn."""
    answers = [
        _beam_search(learners, features[i : i + _TEXTS_AT_ONCE]) for i in range(0, len(features), _TEXTS_AT_ONCE)
    ]
    return np.concatenate([answer[0] for answer in answers]), np.concatenate([answer[1] for answer in answers])


def _beam_search(learners: list[Learner], features: np.ndarray) -> Answer:
    n = len(features)
    sets = np.zeros((n, 1, 0), bool)  # [texts, paths, labels so far]
    joint = np.ones((n, 1))  # [texts, paths]
    for position, learner in enumerate(learners):
        paths = joint.shape[1]
        branch = learner.probabilities(with_labels(features.repeat(paths, 0), sets.reshape(n * paths, position)))
        joint = (joint[..., None] * branch.reshape(n, paths, 2)).reshape(n, 2 * paths)
        sets = np.concatenate([sets.repeat(2, 1), np.tile([[False], [True]], (n, paths, 1))], axis=2)
        likeliest = np.argsort(-joint, axis=1, kind="stable")[:, :BEAM]
        joint = np.take_along_axis(joint, likeliest, 1)
        sets = np.take_along_axis(sets, likeliest[..., None], 1)
    return (np.einsum("tp,tpl->tl", joint, sets) / joint.sum(1, keepdims=True)).clip(0, 1), sets[:, 0]
