"""What a corpus holds, in numbers and as a summary for the terminal."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np

from ..data.corpora.corpus import FINDINGS, Corpus
from ..data.document import running_ms

_SHOWN = 10
_BAR = 30


def corpus_statistics(corpus: Corpus) -> dict[str, Any]:
    label_lists = [entry.labels for entry in corpus.entries]
    pairs = Counter(pair for labels in label_lists for pair in combinations(labels, 2))
    minutes = [running_ms(ends) / 60_000 for ends in corpus.texts.column("end_ms") if ends is not None]
    return {
        "source": corpus.source,
        "documents": len(corpus.entries),
        "language": corpus.language,
        "splits": Counter(entry.split for entry in corpus.entries if entry.split),
        "words": _spread(corpus.words),
        "minutes": _spread(minutes) if minutes else None,
        "labels": dict(Counter(label for labels in label_lists for label in labels).most_common()),
        "labels_per_document": dict(sorted(Counter(map(len, label_lists)).items())),
        "co_occurrence": [{"labels": pair, "count": count} for pair, count in pairs.most_common()],
        "findings": [vars(finding) for kind in FINDINGS for finding in corpus.findings if finding.kind == kind],
    }


def _spread(values: Any) -> dict[str, int]:
    return dict(zip(("min", "median", "max"), map(round, np.percentile(values, [0, 50, 100])), strict=True))


def overview(statistics: dict[str, Any]) -> Iterator[str]:
    splits = ", ".join(f"{count} {name}" for name, count in statistics["splits"].items())
    yield (f"{statistics['documents']:,} documents, mostly in {statistics['language']}" + f" ({splits})" * bool(splits))
    for name in ("words", "minutes"):
        if statistics[name]:
            yield "{}: median {median:,}, from {min:,} to {max:,}".format(name.capitalize(), **statistics[name])
    if statistics["labels"]:
        yield "Labels per document: " + ", ".join(
            f"{n:,} have {k}" for k, n in statistics["labels_per_document"].items()
        )


def findings_by_title(statistics: dict[str, Any]) -> dict[str, list[dict[str, str]]]:
    grouped = {title: [f for f in statistics["findings"] if f["kind"] == kind] for kind, title in FINDINGS.items()}
    return {title: found for title, found in grouped.items() if found}


def summary_lines(statistics: dict[str, Any]) -> Iterator[str]:
    yield from overview(statistics)
    if labels := statistics["labels"]:
        yield f"\n{len(labels)} labels:"
        width, most = max(map(len, labels)), max(labels.values())
        yield from (f"  {name:<{width}} {n:>6,} {'#' * round(_BAR * n / most)}" for name, n in labels.items())
    if pairs := statistics["co_occurrence"][:5]:
        yield "\nMost often together: " + ", ".join(f"{' + '.join(p['labels'])} ({p['count']})" for p in pairs)
    for title, found in findings_by_title(statistics).items():
        yield f"\n{len(found)} {title}:"
        yield from (f"  {f['name']}" + f": {f['detail'][:110]}" * bool(f["detail"]) for f in found[:_SHOWN])
        if len(found) > _SHOWN:
            yield f"  and {len(found) - _SHOWN} more; --html, --csv and --json list them all"
