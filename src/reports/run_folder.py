"""The files in which a run leaves its results."""

import csv
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from ..atomic import atomic_path
from ..data.corpus import Finding
from ..data.tables import from_text, write_table
from ..errors import TalkiesError
from ..tasks.label_splits import label_matrix
from ..tasks.predictions import Predictions
from ..tasks.scoring import Columns, Scoring, scoring_of

METRICS_FILE = "metrics.json"
CONFIG_FILE = "config.yaml"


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


def write_columns(path: Path, columns: Columns) -> None:
    rows = zip(*(values.tolist() for values in columns.values()), strict=True)
    write_table(path, list(columns), (dict(zip(columns, row, strict=True)) for row in rows))


def write_findings(path: Path, findings: list[Finding]) -> None:
    write_table(path, ["kind", "name", "detail"], map(vars, findings))


@dataclass
class FinishedRun:
    folder: Path
    metrics: dict[str, Any]
    settings: dict[str, Any]  # by dotted key

    @property
    def task(self) -> str:
        return self.metrics.get("task", "labels")

    @property
    def scoring(self) -> Scoring:
        return scoring_of(self.task)

    @property
    def compared_by(self) -> str:
        """The metric of paired tests."""
        return "micro_f1" if self.task == "labels" else self.metrics["metric"]

    @property
    def baselines(self) -> dict[str, dict[str, Any]]:
        return self.metrics.get("baselines") or {"label prior": self.metrics["prior"]}

    @cached_property
    def columns(self) -> Columns:
        """What `scoring` needs of each test item, in order of id."""
        header, rows = self._test_rows
        columns = {name: _typed(cells) for name, cells in zip(header, zip(*rows, strict=True), strict=True)}
        if self.task != "labels":
            return columns
        chosen, truth = self.test.chosen, self.test.truth
        counts = {"hits": 2 * (chosen & truth).sum(1), "totals": chosen.sum(1) + truth.sum(1)}
        return {"id": columns["id"], "true": columns["true"], **counts}

    @cached_property
    def _test_rows(self) -> tuple[list[str], list[list[str]]]:
        with (self.folder / "test_predictions.csv").open(encoding="utf-8-sig", newline="") as file:
            header, *rows = csv.reader(file)
        return header, sorted(rows)

    @cached_property
    def test(self) -> Predictions:
        """Of a labelling run."""
        labels, rows = self.metrics["labels"], self._test_rows[1]
        truth, chosen = (label_matrix([from_text(row[i]).split("|") for row in rows], labels) for i in (1, 2))
        return Predictions([row[0] for row in rows], labels, np.array([row[3:] for row in rows], float), chosen, truth)


def _typed(cells: tuple[str, ...]) -> np.ndarray:
    try:
        return np.array(cells, float)
    except ValueError:
        return np.array(cells, object)


def find_runs(paths: Iterable[Path]) -> list[FinishedRun]:
    """Finished runs at any depth under the given folders."""
    files = dict.fromkeys(file.resolve() for path in paths for file in sorted(path.rglob(METRICS_FILE)))
    return [_read_run(file.parent) for file in files if file.with_name(CONFIG_FILE).exists()]


def _read_run(folder: Path) -> FinishedRun:
    try:
        settings = dict(flattened(yaml.safe_load((folder / CONFIG_FILE).read_bytes())))
        return FinishedRun(folder, json.loads((folder / METRICS_FILE).read_bytes()), settings)
    except (ValueError, AttributeError, yaml.YAMLError) as error:
        raise TalkiesError(f"The run in {folder} is damaged: {error}") from error


def flattened(settings: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in settings.items():
        if isinstance(value, dict):
            yield from flattened(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value
