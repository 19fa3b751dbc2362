"""The table of a model's labels: `true` and `predicted` are bool [texts, labels], and each label has `p(LABEL)`."""

import numpy as np

from ..scoring import Columns


def answer_table(
    ids: list[str], labels: list[str], probs: np.ndarray, chosen: np.ndarray, truth: np.ndarray
) -> Columns:
    by_label = {f"p({label})": probs[:, i] for i, label in enumerate(labels)}
    return {"id": np.array(ids, object), "true": truth, "predicted": chosen, **by_label}


def labels_in(table: Columns) -> list[str]:
    return [name[2:-1] for name in table if name.startswith("p(")]


def matrices(table: Columns) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Probabilities, choices and truth, each [texts, labels]."""
    probs = np.stack([table[f"p({label})"] for label in labels_in(table)], axis=1)
    return probs, table["predicted"], table["true"]
