"""Rank runs, with those that differ only in their seed as one row."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import mean, stdev
from typing import Any

from ..tasks.scoring import goodness
from .card import HEADLINE, aligned, with_interval
from .paired import Difference, comparable, paired_difference
from .run_folder import FinishedRun

_NOT_SETTINGS = {"name", "seed", "resume", "data_terms", "arff", "task.bootstrap"}


@dataclass
class Row:
    runs: list[FinishedRun]
    differing: dict[str, Any]
    behind_first: Difference | None = None

    @property
    def name(self) -> str:
        return self.runs[0].metrics["name"]

    @property
    def settings(self) -> str:
        return " ".join(f"{key}={value}" for key, value in self.differing.items())

    @property
    def rank_score(self) -> float:
        """On validation where there is one: a winner picked on test would flatter itself."""
        return mean(run.metrics.get("val", run.metrics["test"])[run.metrics["metric"]] for run in self.runs)

    @property
    def seconds(self) -> float:
        return mean(run.metrics.get("seconds", 0) for run in self.runs)

    def values(self, metric: str) -> list[float]:
        return [run.metrics["test"][metric] for run in self.runs]

    def shown(self, metric: str) -> str:
        values = self.values(metric)
        return (
            f"{mean(values):.3f} ±{stdev(values):.3f}"
            if values[1:]
            else with_interval(self.runs[0].metrics["test"], metric)
        )


def leaderboards(runs: Sequence[FinishedRun]) -> list[list[Row]]:
    """One for each task."""
    return [_leaderboard([run for run in runs if run.task == task]) for task in sorted({run.task for run in runs})]


def _leaderboard(runs: Sequence[FinishedRun]) -> list[Row]:
    groups: dict[str, list[FinishedRun]] = {}
    for run in runs:
        groups.setdefault(json.dumps([run.metrics["name"], _settings(run)], sort_keys=True), []).append(run)
    rows = []
    for group in groups.values():
        # An experiment's name stands for its own settings, so show what varies within it, and the data.
        namesakes = [run for run in runs if run.metrics["name"] == group[0].metrics["name"]]
        differing = {
            key: value
            for key, value in _settings(group[0]).items()
            if any(run.settings.get(key) != value for run in (runs if key == "data.path" else namesakes))
        }
        rows.append(Row(group, differing))
    rows.sort(key=lambda row: -goodness(row.runs[0].metrics["metric"], row.rank_score))
    first = rows[0].runs
    for row in rows[1:]:
        if all(comparable(first[0], run) for run in first + row.runs):
            row.behind_first = paired_difference(row.runs, first)
    return rows


def _settings(run: FinishedRun) -> dict[str, Any]:
    return {key: value for key, value in run.settings.items() if key not in _NOT_SETTINGS}


def table(rows: list[Row]) -> list[list[str]]:
    """With a header, and the first row's baselines at the foot."""
    first = rows[0].runs[0]
    titles = first.scoring.titles
    header = [
        "run",
        "settings",
        "seeds",
        "ranked by",
        *titles.values(),
        f"{titles[first.compared_by]} against first",
        "seconds",
    ]
    body = [
        [
            row.name,
            row.settings,
            str(len(row.runs)),
            f"{row.rank_score:.3f}",
            *map(row.shown, titles),
            str(row.behind_first or ("" if row is rows[0] else "other test set")),
            f"{row.seconds:.0f}",
        ]
        for row in rows
    ]
    feet = [
        [f"({name})", "", "", "", *(f"{scores[metric]:.3f}" for metric in titles), "", ""]
        for name, scores in first.baselines.items()
    ]
    return [header, *body, *feet]


def legend(rows: list[Row]) -> str:
    ranked = {
        f"{'validation' if 'val' in run.metrics else 'test'} {run.scoring.titles[run.metrics['metric']]}"
        for row in rows
        for run in row.runs
    }
    return (
        f"Ranked by {' or '.join(sorted(ranked))}; the scores are on test. Brackets hold 95% bootstrap intervals, "
        "paired for the difference; ± is the standard deviation over seeds."
    )


def terminal_lines(boards: list[list[Row]]) -> Iterator[str]:
    for rows in boards:
        yield f"{aligned(table(rows))}\n\n{legend(rows)}\n"


def records(rows: list[Row]) -> list[dict[str, Any]]:
    """Plain numbers, for CSV and JSON."""
    keys = dict.fromkeys(key for row in rows for key in row.differing)
    found = []
    for row in rows:
        record = {"name": row.name, "task": row.runs[0].task, **{key: row.runs[0].settings.get(key) for key in keys}}
        record |= {"seeds": len(row.runs), "ranked_by": row.rank_score}
        for metric in HEADLINE if row.runs[0].task == "labels" else row.runs[0].scoring.titles:
            values, intervals = row.values(metric), [run.metrics["test"]["intervals"][metric] for run in row.runs]
            low, high = map(mean, zip(*intervals, strict=True)) if all(intervals) else (None, None)
            spread = stdev(values) if values[1:] else None
            record |= {metric: mean(values), f"{metric}_low": low, f"{metric}_high": high, f"{metric}_sd": spread}
        record |= {f"against_first_{part}": getattr(row.behind_first, part, None) for part in ("mean", "low", "high")}
        speed = row.runs[0].metrics.get("training", {}).get("tokens_per_second")
        folders = "|".join(str(run.folder) for run in row.runs)
        found.append(record | {"seconds": row.seconds, "tokens_per_second": speed, "folders": folders})
    return found
