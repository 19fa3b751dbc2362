"""The results of any task but labelling in words: the table that ends a run, and the export's model card."""

from typing import Any

from ..inference.export import Header
from ..tasks.scoring import scoring_of
from .card import NO_TERMS, aligned, with_interval


def results_text(metrics: dict[str, Any]) -> str:
    titles = scoring_of(metrics["task"]).titles
    rows = [[f"{metrics['data']['test']} test items", *titles.values()]]
    for name, scores in {metrics["name"]: metrics["test"], **metrics["baselines"]}.items():
        rows.append(
            [name, *(with_interval(scores, m) if m == metrics["metric"] else f"{scores[m]:.3f}" for m in titles)]
        )
    remarks = metrics["remarks"] | ({"Chosen on validation": metrics["chosen"]} if "chosen" in metrics else {})
    return "\n".join([aligned(rows), "", *(f"- {name}: {_shown(value)}" for name, value in remarks.items())]).strip()


def _shown(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{name} {_shown(item)}" for name, item in value.items())
    if isinstance(value, list):
        return "; ".join(map(_shown, value))
    return f"{round(value, 3):g}" if isinstance(value, float) else str(value)


def task_card(header: Header, metrics: dict[str, Any], model_settings: dict[str, Any], terms: str | None) -> str:
    data = metrics["data"]
    sizes = ", ".join(f"{data[side]} for {side}" for side in ("train", "val", "test") if side in data)
    settings = "\n".join(f"- {name}: {value}" for name, value in model_settings.items())
    return f"""# {metrics["name"]}

A talkies model of the kind `{header.kind}`, for the task `{header.task}`. It reads English.

## Results

{results_text(metrics)}

Brackets hold a 95% bootstrap interval.

## Data

From `{data["source"]}`: {sizes}.
{terms or NO_TERMS}

## Settings

{settings or "None."}
"""
