"""Build objects from the config, and bring back the config of an earlier run."""

import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, get_type_hints

import hydra
from omegaconf import DictConfig, MissingMandatoryValue, OmegaConf
from pydantic import ConfigDict, TypeAdapter, ValidationError

from ..errors import TalkiesError
from ..tasks.scoring import LOWER_IS_BETTER

PACKAGE = __name__.partition(".")[0]  # `src` in a checkout, `talkies` when installed
PACKAGE_FOLDER = Path(__file__).parents[1]
CONFIG_FOLDER = PACKAGE_FOLDER / "conf" if (PACKAGE_FOLDER / "conf").is_dir() else PACKAGE_FOLDER.parent / "conf"
MODES = ("resume", "checkpoint", "score")
_MAY_BE_NEGATIVE = {"cutoff"}
_LENIENT = ConfigDict(coerce_numbers_to_str=True, allow_inf_nan=False)
Built = TypeVar("Built")

OmegaConf.register_new_resolver("talkies.package", lambda: PACKAGE, replace=True)
OmegaConf.register_new_resolver("talkies.sample", lambda: str(PACKAGE_FOLDER / "sample"), replace=True)
OmegaConf.register_new_resolver("talkies.shipped", lambda name: str(PACKAGE_FOLDER / "shipped" / name), replace=True)
OmegaConf.register_new_resolver(
    "talkies.direction", lambda metric: "minimize" if metric in LOWER_IS_BETTER else "maximize", replace=True
)
OmegaConf.register_new_resolver("talkies.either", lambda first, second: first or second, replace=True)


def plain(node: DictConfig) -> dict[str, Any]:
    try:
        container: Any = OmegaConf.to_container(node, resolve=True, throw_on_missing=True)
    except MissingMandatoryValue as error:
        raise TalkiesError(f"This experiment needs a value for {error.full_key}.") from error
    return container


def check_keys(cfg: DictConfig) -> None:
    """Hydra takes a mistyped `+experiment=` for a new setting, and would run the default one."""
    known = {*OmegaConf.load(CONFIG_FOLDER / "train.yaml"), "data", "task", "model", "trainer"}
    if unknown := [key for key in cfg if key not in known]:
        raise TalkiesError(f"There is no setting or group named {unknown[0]!r}. `--help` lists them.")
    if not isinstance(cfg.seed, int) or not 0 <= cfg.seed < 2**32:
        raise TalkiesError(f"seed must be a whole number from 0 to {2**32 - 1}, not {cfg.seed!r}.")
    if sum(bool(cfg[mode]) for mode in MODES) > 1:
        raise TalkiesError(f"Give only one of {', '.join(MODES)}.")


def build(cfg: DictConfig, group: str, **overrides: Any) -> Any:
    """Call a group's `_target_`. Unlike Hydra's `instantiate`, this lets our own errors through as they are."""
    settings = plain(cfg[group])
    if not isinstance(name := settings.pop("_target_", None), str):
        raise TalkiesError(f"The settings under {group} have no _target_.")
    try:
        target = hydra.utils.get_object(PACKAGE + name.removeprefix("talkies") if name.startswith("talkies.") else name)
    except ImportError as error:
        raise TalkiesError(
            f"{group}._target_ is {name}, which cannot be imported: {error.__cause__ or error}"
        ) from error
    return checked_call(target, group, settings, **overrides)


def build_model(cfg: DictConfig, problem: str) -> Any:
    """`problem` names the class that the task gives to `fit`. A model's annotation must not contradict it."""
    model = build(cfg, "model")
    wanted = getattr(model.fit.__annotations__.get("problem"), "__name__", problem)
    if wanted != problem:
        raise TalkiesError(f"{type(model).__name__} is not a model for this task. An +experiment chooses both.")
    return model


def checked_call(target: Callable[..., Built], group: str, settings: dict[str, Any], **overrides: Any) -> Built:
    """A setting must have the type of its parameter, and only those in `_MAY_BE_NEGATIVE` go below 0."""
    try:
        inspect.signature(target).bind(**settings | overrides)
    except TypeError as error:
        raise TalkiesError(f"The settings under {group} do not fit {target.__name__}: {error}.") from error
    types, checked = get_type_hints(target), {}
    for name, value in settings.items():
        try:
            checked[name] = TypeAdapter(types.get(name, Any), config=_LENIENT).validate_python(value)
        except ValidationError as error:
            raise TalkiesError(f"{group}.{name} is {value!r}. {error.errors()[0]['msg']}.") from error
        if isinstance(value, int | float) and value < 0 and name not in _MAY_BE_NEGATIVE:
            raise TalkiesError(f"{group}.{name} is {value}, and cannot be below 0.")
    return target(**checked | overrides)


def model_settings(cfg: DictConfig) -> dict[str, Any]:
    """For a card. It travels with its model, so it names folders without the way to them."""

    def shown(value: Any) -> Any:
        if isinstance(value, list):
            return list(map(shown, value))
        return Path(value).name if isinstance(value, str) and Path(value).exists() else value

    return {name: shown(value) for name, value in plain(cfg.model).items() if name != "_target_"}
