"""The leaderboard as a page with plots."""

from pathlib import Path

from .leaderboard import Row, legend, table
from .pages import write_page
from .plots import learning_curves, per_label_bars, precision_recall_curves

_PLOTTED = 5


def write_leaderboard_page(path: Path, rows: list[Row], effects: list[str]) -> None:
    named = {f"{i}. {row.name} {row.settings}"[:70]: row.runs[0] for i, row in enumerate(rows, 1)}
    best = dict(list(named.items())[:_PLOTTED])
    figures = {
        "F1 for each label": per_label_bars({name: run.metrics["test"]["per_label"] for name, run in best.items()}),
        "Precision and recall": precision_recall_curves({name: run.test for name, run in best.items()}),
    }
    histories = [(name, run.metrics["training"]["history"]) for name, run in named.items() if "training" in run.metrics]
    if histories:
        figures["Learning curves"] = learning_curves(dict(histories[:_PLOTTED]))
    notes = [legend(rows), *effects, f"The plots show one seed of each of the best {_PLOTTED} rows."]
    write_page(path, "leaderboard.html", title="Leaderboard", table=table(rows), notes=notes, figures=figures)
