"""Build objects from the config, and bring back the config of an earlier run."""

import os
from pathlib import Path
from typing import Any

import hydra
from omegaconf import DictConfig, MissingMandatoryValue, OmegaConf

from ..errors import TalkiesError
from ..reports.run_folder import CONFIG_FILE, flattened

PACKAGE = __name__.partition(".")[0]  # `src` in a checkout, `talkies` when installed
PACKAGE_FOLDER = Path(__file__).parents[1]
CONFIG_FOLDER = PACKAGE_FOLDER / "conf" if (PACKAGE_FOLDER / "conf").is_dir() else PACKAGE_FOLDER.parent / "conf"
MODES = ("resume", "checkpoint", "score")

OmegaConf.register_new_resolver("talkies.package", lambda: PACKAGE, replace=True)
OmegaConf.register_new_resolver("talkies.sample", lambda: str(PACKAGE_FOLDER / "sample"), replace=True)
OmegaConf.register_new_resolver("talkies.either", lambda first, second: first or second, replace=True)


def plain(node: DictConfig) -> dict[str, Any]:
    try:
        container: Any = OmegaConf.to_container(node, resolve=True, throw_on_missing=True)
    except MissingMandatoryValue as error:
        raise TalkiesError(f"This experiment needs a value for {error.full_key}.") from error
    return container


def build(node: DictConfig, **overrides: Any) -> Any:
    """Call the node's `_target_`. Unlike Hydra's `instantiate`, this lets our own errors through as they are."""
    settings = plain(node) | overrides
    target = settings.pop("_target_")
    if target.startswith("talkies."):
        target = PACKAGE + target.removeprefix("talkies")
    return hydra.utils.get_object(target)(**settings)


def save_config(cfg: DictConfig, folder: Path) -> None:
    """With paths made absolute, so that the run can be taken up from any directory."""
    saved = plain(cfg)
    for group, key in (("data", "path"), ("model", "init_from"), ("model", "teacher"), ("model", "encoder")):
        if (path := saved[group].get(key)) and Path(str(path)).exists():
            saved[group][key] = os.path.abspath(str(path))
    OmegaConf.save(OmegaConf.create(saved), folder / CONFIG_FILE)


def earlier_config(cfg: DictConfig, run_folder: Path, overridden: list[str]) -> DictConfig:
    """The config that a run was started with. The command line may repeat it, and may move it to new hardware."""
    if not (run_folder / CONFIG_FILE).exists():
        raise TalkiesError(f"{run_folder} is not a run folder: it has no {CONFIG_FILE}.")
    saved = OmegaConf.load(run_folder / CONFIG_FILE)
    assert isinstance(saved, DictConfig)
    movable = {
        *MODES,
        "data.path",
        "trainer.device",
        "trainer.accumulation",
        "trainer.gradient_checkpointing",
    }
    movable |= {"trainer.compile", "trainer.precision", "model.onnx"}
    asked = {override.lstrip("+~").partition("=")[0] for override in overridden}
    was = dict(flattened(plain(saved)))
    for key, value in flattened(plain(cfg)):
        if key in MODES or key in asked & movable:
            OmegaConf.update(saved, key, value)
        elif (key in asked or (key == "name" and "experiment" in asked)) and not _same(value, was.get(key)):
            raise TalkiesError(
                f"{run_folder} has {key}={was.get(key)}, not {value}. "
                "To go on with other settings, start a new run with model.init_from."
            )
    return saved


def _same(given: Any, saved: Any) -> bool:
    return given == saved or (isinstance(given, str) and Path(given).resolve() == Path(str(saved)).resolve())
