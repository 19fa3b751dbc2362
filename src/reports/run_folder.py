"""The files in which a run leaves its results."""

import csv
import json
import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from ..atomic import atomic_path
from ..data.corpus import Finding
from ..data.fingerprints import fingerprint
from ..data.tables import from_text, write_table
from ..errors import TalkiesError
from ..tasks.label_bootstrap import with_intervals
from ..tasks.label_splits import label_matrix
from ..tasks.predictions import Predictions
from ..tasks.scoring import Columns, Scoring, scoring_of
from .card import HEADLINE

log = logging.getLogger(__name__)

METRICS_FILE = "metrics.json"
CONFIG_FILE = "config.yaml"
TEST_FILE = "test_predictions.csv"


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
    def ranked_on(self) -> str:
        """Validation where there is one: a winner picked on test would flatter itself."""
        return "val" if "val" in self.metrics else "test"

    @property
    def baselines(self) -> dict[str, dict[str, Any]]:
        return self.metrics.get("baselines") or {"label prior": self.metrics["prior"]}

    @property
    def has_predictions(self) -> bool:
        return (self.folder / TEST_FILE).exists()

    @cached_property
    def test_set(self) -> str:
        """The same for runs that answer for the same items, with the same truth."""
        if not self.has_predictions:
            return str(self.folder)
        header, rows = self._test_rows
        ids = [row[header.index("id")] for row in rows]
        truths = [sorted(from_text(row[header.index("true")]).split("|")) for row in rows if "true" in header]
        fixed = [self.baselines[name] for name in self.scoring.fixed_baselines]
        fixed_scores = [round(scores[metric], 5) for scores in fixed for metric in self.scoring.titles]
        labels = sorted(self.test.labels) if self.task == "labels" else []
        return fingerprint(self.task, labels, ids, truths, fixed_scores)

    @property
    def test_set_name(self) -> str:
        data = self.metrics["data"]
        return f"{data['test']} test items of {data.get('source')}"

    @cached_property
    def test_scores(self) -> dict[str, Any]:
        """With today's intervals: runs that do not state their `resamples` stored percentiles."""
        scores = self.metrics["test"]
        if "resamples" in scores or not self.has_predictions:
            return scores
        resamples = self.settings.get("task.bootstrap", 0)
        if self.task == "labels":
            return with_intervals(scores, self.test, resamples)
        return self.scoring.report(self.columns, resamples)

    @cached_property
    def columns(self) -> Columns:
        """What `scoring` needs of each test item, in order of id."""
        header, rows = self._test_rows
        if self.task != "labels":
            return {name: _typed(cells) for name, cells in zip(header, zip(*rows, strict=True), strict=True)}
        chosen, truth = self.test.chosen, self.test.truth
        counts = {"tp": (chosen & truth).sum(1), "n_pred": chosen.sum(1), "n_true": truth.sum(1)}
        return {"id": np.array(self.test.ids, object), **counts}

    @cached_property
    def _test_rows(self) -> tuple[list[str], list[list[str]]]:
        with (self.folder / TEST_FILE).open(encoding="utf-8-sig", newline="") as file:
            header, *rows = csv.reader(file)
        return header, sorted(rows)

    @cached_property
    def test(self) -> Predictions:
        """Of a labelling run."""
        header, rows = self._test_rows
        labels = [column.removeprefix("p(").removesuffix(")") for column in header[3:]]
        truth = label_matrix([from_text(row[1]).split("|") for row in rows], labels)
        chosen = label_matrix([from_text(row[2]).split("|") for row in rows], labels)
        probs = np.array([row[3:] for row in rows], float).reshape(truth.shape)
        return Predictions([row[0] for row in rows], labels, probs, chosen, truth)


def _typed(cells: tuple[str, ...]) -> np.ndarray:
    try:
        return np.array(cells, float)
    except ValueError:
        return np.array(cells, object)


def find_runs(paths: Iterable[Path], on_damage: Callable[[str, str], None] | None = None) -> list[FinishedRun]:
    """Finished runs at any depth under the given folders. A damaged one is named, and the rest are still read."""
    files = dict.fromkeys(file.resolve() for path in paths for file in sorted(path.rglob(METRICS_FILE)))
    runs = []
    for folder in (file.parent for file in files if file.with_name(CONFIG_FILE).exists()):
        try:
            runs.append(_read_run(folder))
        except TalkiesError as error:
            (on_damage or partial(log.warning, "%s: %s"))(str(folder), str(error))
    return runs


def _read_run(folder: Path) -> FinishedRun:
    """Tries all that reports will ask of the run, so that damage is told here, with its file."""
    with _reading(CONFIG_FILE):
        config = yaml.safe_load((folder / CONFIG_FILE).read_bytes())
        if not isinstance(config, dict):
            raise ValueError("it holds no settings")
        settings = json.loads(json.dumps(dict(flattened(config)), default=str))  # YAML also has dates and bytes
    with _reading(METRICS_FILE):
        run = FinishedRun(folder, json.loads((folder / METRICS_FILE).read_bytes()), settings)
        _check_metrics(run)
    with _reading(TEST_FILE):
        if run.has_predictions:
            if (n_rows := len(run.columns["id"])) != run.metrics["data"]["test"]:
                raise ValueError(f"it has {n_rows} rows, not {run.metrics['data']['test']}")
            run.scoring.measure(run.columns)[run.compared_by]
        _ = run.test_set, run.test_scores
    return run


def _check_metrics(run: FinishedRun) -> None:
    metrics = run.metrics
    if not isinstance(metrics, dict) or not isinstance(metrics["name"], str | int | float):
        raise ValueError("it holds no results")
    names = HEADLINE if run.task == "labels" else run.scoring.titles
    numbers = [metrics[run.ranked_on][metrics["metric"]], metrics["data"]["test"], metrics.get("seconds", 0)]
    for scores in (metrics["test"], *run.baselines.values()):
        numbers += [scores[name] for name in names]
        numbers += [end for name in names for end in scores["intervals"][name] or ()]
    if metrics["metric"] not in run.scoring.titles or not all(isinstance(number, int | float) for number in numbers):
        raise ValueError("a score is not a number")


@contextmanager
def _reading(file: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise TalkiesError(f"{file} cannot be read: {error.strerror}") from error
    except KeyError as error:
        raise TalkiesError(f"{file} is damaged: it lacks {error}") from error
    except (ValueError, TypeError, IndexError, AttributeError, RecursionError, csv.Error, yaml.YAMLError) as error:
        raise TalkiesError(f"{file} is damaged: {' '.join(str(error).split())}") from error


def flattened(settings: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in settings.items():
        if isinstance(value, dict):
            yield from flattened(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value
