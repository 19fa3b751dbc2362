"""Export folders: all that it takes to apply a model to a new file."""

import json
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path

from ..atomic import atomic_path
from ..data.cleaning import Cleaning
from ..errors import TalkiesError
from ..models.protocols import EarlierRun, Predictor

FORMAT_VERSION = 1
MANIFEST_FILE = "export.json"
MODEL_FOLDER = "model"


@dataclass(frozen=True)
class Manifest:
    kind: str
    labels: list[str]
    thresholds: list[float]
    language: str
    min_words: int
    cleaning: Cleaning


def write_export(folder: Path, manifest: Manifest, predictor: Predictor, card: Callable[[], str]) -> None:
    """The card is written last, since it tells what saving the model found."""
    with atomic_path(folder) as partial:
        (partial / MODEL_FOLDER).mkdir(parents=True)
        predictor.save(partial / MODEL_FOLDER)
        fields = {"format_version": FORMAT_VERSION, **asdict(manifest)}
        (partial / MANIFEST_FILE).write_text(json.dumps(fields, indent=2))
        (partial / "README.md").write_text(card(), "utf-8")


def read_export(path: str | Path) -> tuple[Manifest, Path]:
    """The manifest and the model's folder, from an export or from the run folder that holds one."""
    path = Path(path).expanduser()
    folder = path if (path / MANIFEST_FILE).exists() else path / "export"
    if not (folder / MANIFEST_FILE).exists():
        raise TalkiesError(f"{path} is not an export or a finished run: it has no {MANIFEST_FILE}.")
    try:
        fields = json.loads((folder / MANIFEST_FILE).read_bytes())
        if (version := fields.pop("format_version")) > FORMAT_VERSION:
            raise TalkiesError(f"{folder} has format {version}; this talkies reads up to {FORMAT_VERSION}. Upgrade it.")
        return Manifest(**fields | {"cleaning": Cleaning(**fields["cleaning"])}), folder / MODEL_FOLDER
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise TalkiesError(f"{folder / MANIFEST_FILE} is damaged: {error!r}") from error


def open_earlier(path: str) -> EarlierRun:
    manifest, folder = read_export(path)
    return EarlierRun(manifest.labels, manifest.kind, folder)
