"""The leaderboard as a page with plots."""

from pathlib import Path

from matplotlib.figure import Figure

from .leaderboard import Row, legend, table
from .pages import write_page
from .plots import learning_curves, per_label_bars, precision_recall_curves, score_bars

_PLOTTED = 5


def write_leaderboard_page(path: Path, boards: list[list[Row]], effects: list[str]) -> None:
    figures = {name: figure for rows in boards for name, figure in _figures(rows).items()}
    tables = [(table(rows), len(rows), legend(rows)) for rows in boards]
    notes = [*effects, f"The plots show one seed of each of the best {_PLOTTED} rows."]
    write_page(path, "leaderboard.html", title="Leaderboard", tables=tables, notes=notes, figures=figures)


def _figures(rows: list[Row]) -> dict[str, Figure]:
    named = {f"{i}. {row.name} {row.settings}"[:70]: row.runs[0] for i, row in enumerate(rows, 1)}
    best, first = dict(list(named.items())[:_PLOTTED]), rows[0].runs[0]
    if first.task == "labels":
        figures = {
            "F1 for each label": per_label_bars({name: run.metrics["test"]["per_label"] for name, run in best.items()}),
            "Precision and recall": precision_recall_curves({name: run.test for name, run in best.items()}),
        }
    else:
        scores = {name: run.metrics["test"] for name, run in best.items()} | first.baselines
        figures = {f"Scores: {first.task}": score_bars(scores, first.task, first.compared_by)}
    histories = [(name, run.metrics["training"]["history"]) for name, run in named.items() if "training" in run.metrics]
    if histories:
        figures[f"Learning curves: {first.task}"] = learning_curves(dict(histories[:_PLOTTED]))
    return figures
