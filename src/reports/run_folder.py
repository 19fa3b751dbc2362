"""The files in which a run leaves its results."""

import json
from itertools import compress
from pathlib import Path
from typing import Any

from ..atomic import atomic_path
from ..data.corpus import Finding
from ..data.tables import write_table
from ..tasks.labels import Predictions

METRICS_FILE = "metrics.json"


def write_metrics(folder: Path, metrics: dict[str, Any]) -> None:
    with atomic_path(folder / METRICS_FILE) as partial:
        partial.write_text(json.dumps(metrics, indent=2))


def write_predictions(path: Path, predictions: Predictions) -> None:
    labels = predictions.labels
    columns = ["id", "true", "predicted", *(f"p({label})" for label in labels)]
    rows = (
        [
            id,
            "|".join(compress(labels, truth)),
            "|".join(compress(labels, chosen)),
            *(round(p, 7) for p in scores),
        ]
        for id, truth, chosen, scores in zip(
            predictions.ids,
            predictions.truth,
            predictions.chosen,
            predictions.probabilities.tolist(),
            strict=True,
        )
    )
    write_table(path, columns, (dict(zip(columns, row, strict=True)) for row in rows))


def write_findings(path: Path, findings: list[Finding]) -> None:
    write_table(path, ["kind", "name", "detail"], map(vars, findings))
