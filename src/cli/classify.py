"""`talkies classify`"""

from pathlib import Path
from typing import Annotated

import typer

from .output import AsCsv, AsJson, Output, Paths


def classify(
    paths: Paths,
    model: Annotated[Path, typer.Option(help="An export, or the run folder that holds it.")],
    device: Annotated[str, typer.Option(help="auto, cpu, cuda or cuda:N, for neural models.")] = "auto",
    backend: Annotated[str, typer.Option(help="auto, torch, onnx or int8, for neural models.")] = "auto",
    as_json: AsJson = False,
    as_csv: AsCsv = False,
) -> None:
    """Tell genres, or whatever labels the model learnt."""
    from ..data.inputs import Failure
    from ..inference.classifier import Classifier

    classifier = Classifier(model, device, backend)
    output = Output(as_json, as_csv, ["path", "labels", "note", *classifier.labels])
    for result in classifier.classify_all(paths):
        if isinstance(result, Failure):
            output.fail(result.path, result.error)
            continue
        output.warn(result.path, result.warnings)
        said = ", ".join(f"{label} {result.scores[label]:.2f}" for label in result.labels)
        if not (said or result.note):
            said = "no label is likely enough; the nearest is {} {:.2f}".format(*next(iter(result.scores.items())))
        row = [result.path, "|".join(result.labels), result.note, *map(result.scores.get, classifier.labels)]
        output.result(vars(result), [row], [f"{result.path}: {result.note or said}"])
    output.finish()
