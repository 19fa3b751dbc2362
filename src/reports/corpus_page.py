"""The corpus report as a page with plots."""

from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from .corpus import findings_by_title, overview
from .pages import MOST_LABELS, plain, write_page


def write_corpus_page(path: Path, statistics: dict[str, Any], words: np.ndarray) -> None:
    figures = {"Lengths": _lengths(words)}
    if statistics["labels"]:
        figures = {
            "Labels": _label_counts(statistics),
            "Labels that occur together": _co_occurrence(statistics),
        } | figures
    write_page(
        path,
        "corpus.html",
        title=f"Corpus: {statistics['source']}",
        overview=list(overview(statistics)),
        figures=figures,
        findings=findings_by_title(statistics),
    )


def _lengths(words: np.ndarray) -> Figure:
    figure = Figure((9, 3), layout="constrained")
    axes = figure.subplots()
    axes.hist(words, bins=50)
    axes.set(xlabel="Words", ylabel="Documents")
    return figure


def _label_counts(statistics: dict[str, Any]) -> Figure:
    labels = dict(list(statistics["labels"].items())[:MOST_LABELS])
    figure = Figure((9, 1.5 + 0.2 * len(labels)), layout="constrained")
    counts, per_document = figure.subplots(1, 2, width_ratios=[2, 1])
    counts.bar_label(counts.barh(list(map(plain, labels)), list(labels.values())), padding=2, fontsize="small")
    counts.set(xlabel="Documents", ylim=(len(labels) - 0.5, -0.5), xlim=(0, 1.12 * max(labels.values())))
    per_document.bar(
        list(map(str, statistics["labels_per_document"])), list(statistics["labels_per_document"].values())
    )
    per_document.set(xlabel="Labels per document", ylabel="Documents")
    return figure


def _co_occurrence(statistics: dict[str, Any]) -> Figure:
    place = {label: i for i, label in enumerate(list(statistics["labels"])[:MOST_LABELS])}
    together = np.zeros((len(place), len(place)))
    for pair in statistics["co_occurrence"]:
        a, b = map(place.get, pair["labels"])
        if a is not None and b is not None:
            together[a, b] = together[b, a] = pair["count"]
    shares = together / np.array([statistics["labels"][label] for label in place])[:, None]
    np.fill_diagonal(shares, np.nan)
    figure = Figure((9, 7.5), layout="constrained")
    axes = figure.subplots()
    figure.colorbar(axes.imshow(shares, cmap="Blues", vmin=0, vmax=1), label="Share of the row's documents")
    axes.set_xticks(range(len(place)), list(map(plain, place)), rotation=90)
    axes.set_yticks(range(len(place)), list(map(plain, place)))
    return figure
