"""A run's config.yaml: write it, and bring it back to go on with the run."""

import os
from pathlib import Path
from typing import Any

import yaml
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from ..atomic import atomic_path
from ..errors import TalkiesError
from ..reports.run_folder import CONFIG_FILE, flattened
from .config import MODES, plain

_GROUPS = ("data", "task", "model", "trainer", "cleaning")
# Where the data is, and settings that suit the hardware.
_MOVABLE = {
    *MODES,
    "data.path",
    "model.onnx",
    "trainer.accumulation",
    "trainer.attention",
    "trainer.compile",
    "trainer.device",
    "trainer.gradient_checkpointing",
    "trainer.precision",
    "trainer.tracker",
}
_PATHS = {
    "data": ("path", "adaptations", "other_plots", "versions", "works", "table"),
    "model": (
        "init_from",
        "teacher",
        "encoder",
        "extractor",
        "search",
        "genres",
        "classifiers",
        "contrastive",
        "names",
        "runs",
        "word_levels",
    ),
}


def save_config(cfg: DictConfig, folder: Path) -> None:
    with atomic_path(folder / CONFIG_FILE) as partial:
        OmegaConf.save(OmegaConf.create(_as_saved(cfg)), partial)


def _as_saved(cfg: DictConfig) -> dict[str, Any]:
    """With paths made absolute, so that the run can be taken up from any directory."""
    saved = plain(cfg)
    for group, keys in _PATHS.items():
        saved[group] |= {key: _absolute(saved[group][key]) for key in keys if key in saved[group]}
    return saved


def load_config(folder: Path) -> DictConfig:
    path = folder / CONFIG_FILE
    if not path.is_file():
        raise TalkiesError(f"{folder} is not a run folder: it has no {CONFIG_FILE}.")
    try:
        saved: Any = OmegaConf.to_container(OmegaConf.load(path), resolve=True)
    except (yaml.YAMLError, OmegaConfBaseException, UnicodeError, OSError) as error:
        raise TalkiesError(f"{path} cannot be read: {' '.join(str(error).split())[:200]}") from error
    whole = isinstance(saved, dict) and {"name", "seed", *_GROUPS} <= saved.keys()
    if not (whole and all(isinstance(saved[group], dict) for group in _GROUPS)):
        raise TalkiesError(f"{folder} is not a run folder: its {CONFIG_FILE} is not a run's.")
    return OmegaConf.create(saved)


def started_with(cfg: DictConfig, folder: Path) -> bool:
    """Whether the folder holds a run of this very config."""
    try:
        return plain(load_config(folder)) == _as_saved(cfg)
    except TalkiesError:
        return False


def _absolute(path: Any) -> Any:
    if isinstance(path, list):
        return list(map(_absolute, path))
    return os.path.abspath(str(path)) if path and Path(str(path)).exists() else path


def earlier_config(cfg: DictConfig, run_folder: Path, overridden: list[str]) -> DictConfig:
    """The config that a run was started with. The command line may repeat it, and may move it to new hardware."""
    saved = load_config(run_folder)
    asked = {override.lstrip("+~").partition("=")[0] for override in overridden}
    was = dict(flattened(plain(saved)))
    for key, value in flattened(plain(cfg)):
        if key in MODES or key in asked & _MOVABLE:
            OmegaConf.update(saved, key, value)
        elif (key in asked or (key == "name" and "experiment" in asked)) and not _same(value, was.get(key)):
            raise TalkiesError(
                f"{run_folder} has {key}={was.get(key)}, not {value}. "
                "To go on with other settings, start a new run with model.init_from."
            )
    return saved


def _same(given: Any, saved: Any) -> bool:
    return given == saved or (isinstance(given, str) and Path(given).resolve() == Path(str(saved)).resolve())
