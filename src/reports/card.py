"""A run's results in words: the table that ends a run, and the export's model card."""

from typing import Any

from ..inference.export import Manifest
from .hub import front_matter, recipes

NO_TERMS = "The data's terms were not stated. They may limit how this model can be used."
HEADLINE = {
    "micro_f1": "micro-F1",
    "macro_f1": "macro-F1",
    "map": "mAP",
    "hamming_loss": "Hamming loss",
    "exact_match": "exact match",
    "ece": "calibration error",
}


def with_interval(scores: dict[str, Any], name: str) -> str:
    interval = scores.get("intervals", {}).get(name)
    return f"{scores[name]:.3f}" + (" ({:.3f}-{:.3f})".format(*interval) if interval else "")


def results_table(metrics: dict[str, Any]) -> str:
    rows = [[f"{metrics['data']['test']} test documents", metrics["name"], "label prior"]]
    rows += [
        [title, *(with_interval(metrics[key], name) for key in ("test", "prior"))] for name, title in HEADLINE.items()
    ]
    return aligned(rows)


def aligned(rows: list[list[str]]) -> str:
    """A Markdown table that also lines up in a terminal."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows = [rows[0], ["-" * width for width in widths], *rows[1:]]
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in rows)


def model_card(manifest: Manifest, metrics: dict[str, Any], model_settings: dict[str, Any], terms: str | None) -> str:
    data = metrics["data"]
    cleaning = ", ".join(name for name, on in vars(manifest.cleaning).items() if on) or "none"
    settings = "\n".join(f"- {name}: {value}" for name, value in model_settings.items())
    onnx = "".join(
        f"- `--backend {backend}` differs from torch by at most {difference:.1e} in the probabilities checked.\n"
        for backend, difference in metrics.get("onnx_difference", {}).items()
    )
    extra = ""
    if "extra" in metrics:
        each = metrics["extra"]["per_label"]
        rows = [
            [name, str(s["support"]), *(f"{s[m]:.2f}" if s["support"] else "" for m in ("f1", "ap"))]
            for name, s in each.items()
        ]
        extra = f"\n## Extra labels\n\n{aligned([['Label', 'Test documents', 'F1', 'AP'], *rows])}\n"
    folds = f" The scores pool {data['folds']} folds, and this model is the first fold's." * bool(data["folds"])
    header = front_matter(model_settings, manifest.languages, "portable" in metrics)
    return f"""{header}# {metrics["name"]}

A talkies model of the kind `{manifest.kind}`. Use it with `talkies classify --model THIS_FOLDER FILE`.

Labels: {", ".join(manifest.labels)}.

## Results

{results_table(metrics)}

Brackets hold 95% bootstrap intervals.{folds}
{extra}
## Data

{data["train"]} training and {data["val"]} validation documents from `{data["source"]}`.
{terms or NO_TERMS}

## Use

- It reads texts in `{", ".join(manifest.languages)}`, and declines texts under {manifest.min_words} words.
- Cleaning: {cleaning}.
{onnx}{recipes(metrics)}
## Settings

{settings or "None."}
"""
