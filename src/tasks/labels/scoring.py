"""How a table of labels becomes figures and CSV cells."""

from collections.abc import Sequence
from itertools import compress
from typing import Any

import numpy as np

from ...data.tables.table import from_text
from ..scoring import Columns, Scoring
from .answers import labels_in
from .labelled import label_matrix

_SETS = ("true", "predicted")


class LabelScoring(Scoring):
    @property
    def reported(self) -> dict[str, str]:
        return self.titles | {"hamming_loss": "Hamming loss", "exact_match": "exact match", "ece": "calibration error"}

    def to_cells(self, columns: Columns) -> Columns:
        labels = labels_in(columns)
        sets = {name: np.array(["|".join(compress(labels, row)) for row in columns[name]], object) for name in _SETS}
        return columns | sets | {f"p({label})": columns[f"p({label})"].round(7) for label in labels}

    def from_cells(self, cells: dict[str, Sequence[str]]) -> Columns:
        columns = super().from_cells(cells)
        labels = labels_in(columns)
        return columns | {
            name: label_matrix([from_text(cell).split("|") for cell in cells[name]], labels) for name in _SETS
        }

    def paired_columns(self, columns: Columns) -> Columns:
        chosen, truth = columns["predicted"], columns["true"]
        return {"tp": (chosen & truth).sum(1), "n_pred": chosen.sum(1), "n_true": truth.sum(1)}

    def report(self, columns: Columns, resamples: int) -> dict[str, Any]:
        from .metrics import report  # torchmetrics, which a leaderboard does without

        return report(columns, resamples)


def _micro_f1(counts: Columns) -> dict[str, float]:
    return {"micro_f1": 2 * counts["tp"].sum() / max(counts["n_pred"].sum() + counts["n_true"].sum(), 1)}


LABEL_SCORING = LabelScoring(
    {"micro_f1": "micro-F1", "macro_f1": "macro-F1", "map": "mAP"}, _micro_f1, paired_metric="micro_f1"
)
