"""A run's config.yaml: write it, and bring it back to go on with the run."""

import os
from pathlib import Path
from typing import Any, get_args, get_type_hints

import yaml
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from ..atomic import atomic_path
from ..errors import TalkiesError
from ..reports.migrations import CONFIG_FORMAT, migrated
from ..reports.run_folder import CONFIG_FILE, flattened
from ..settings import IS_LOCATION
from .config import MODES, plain, target_of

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


def save_config(cfg: DictConfig, folder: Path) -> None:
    with atomic_path(folder / CONFIG_FILE) as partial:
        OmegaConf.save(OmegaConf.create({"format_version": CONFIG_FORMAT, **_as_saved(cfg)}), partial)


def _as_saved(cfg: DictConfig) -> dict[str, Any]:
    """With paths made absolute, so that the run can be taken up from any directory."""
    saved = plain(cfg)
    for group in ("data", "model"):
        types = get_type_hints(target_of(cfg, group), include_extras=True)
        saved[group] = {key: _absolute(value, _is_location(types.get(key))) for key, value in saved[group].items()}
    return saved


def _is_location(annotation: Any) -> bool:
    return annotation is Path or annotation is IS_LOCATION or any(map(_is_location, get_args(annotation)))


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
    return OmegaConf.create(migrated(saved, path))


def started_with(cfg: DictConfig, folder: Path) -> bool:
    """Whether the folder holds a run of this very config."""
    try:
        return plain(load_config(folder)) == _as_saved(cfg)
    except TalkiesError:
        return False


def _absolute(value: Any, is_location: bool) -> Any:
    """A bare word counts only by its annotation: `mean` is no path, even beside a folder of that name."""
    if isinstance(value, list):
        return [_absolute(item, is_location) for item in value]
    looks_like_path = isinstance(value, str) and bool({os.sep, "."} & set(value)) and any(map(str.isalnum, value))
    if value and (is_location or looks_like_path) and os.path.exists(str(value)):  # noqa: PTH110 (a name may be too long)
        return os.path.abspath(str(value))
    return value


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
