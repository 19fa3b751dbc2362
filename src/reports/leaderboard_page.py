"""The leaderboard as a page with plots."""

from pathlib import Path

from matplotlib.figure import Figure

from .leaderboard import Row, heading, legend, table
from .pages import write_page
from .plots import learning_curves, per_label_bars, precision_recall_curves, score_bars

_PLOTTED = 5


def write_leaderboard_page(path: Path, boards: list[list[Row]], effects: list[str]) -> None:
    tables = []
    figures: dict[str, Figure] = {}
    for number, rows in enumerate(boards, 1):
        prefix = f"Table {number}. " if len(boards) > 1 else ""
        tables.append((prefix + heading(rows), table(rows), len(rows), legend(rows)))
        figures |= {prefix + name: figure for name, figure in _figures(rows).items()}
    notes = [*effects, f"The plots show one seed of each of the best {_PLOTTED} rows."]
    write_page(path, "leaderboard.html", title="Leaderboard", tables=tables, notes=notes, figures=figures)


def _figures(rows: list[Row]) -> dict[str, Figure]:
    named = {f"{i}. {row.name} {row.settings}"[:70]: row.runs[0] for i, row in enumerate(rows, 1)}
    best, first = dict(list(named.items())[:_PLOTTED]), rows[0].runs[0]
    if first.task == "labels":
        per_label = {name: run.test_scores["per_label"] for name, run in best.items()}
        figures = {"F1 for each label": per_label_bars(per_label)}
        if first.has_predictions:
            figures["Precision and recall"] = precision_recall_curves({name: run.answers for name, run in best.items()})
    else:
        scores = {name: run.test_scores for name, run in best.items()} | first.baselines
        figures = {f"Scores: {first.task}": score_bars(scores, first.task, first.compared_by)}
    histories = [(name, run.metrics["training"]["history"]) for name, run in named.items() if "training" in run.metrics]
    if histories:
        figures[f"Learning curves: {first.task}"] = learning_curves(dict(histories[:_PLOTTED]))
    return figures
