"""Send a run's settings, curves and results to TensorBoard, MLflow or Weights & Biases, by accelerate's trackers."""

from collections.abc import Callable
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from ..errors import TalkiesError
from ..processes import is_main_process

PROJECT = "talkies"


@dataclass
class Tracker:
    service: str
    folder: Path
    run_name: str = "run"
    config: dict[str, Any] = field(default_factory=dict)  # flat
    _backend: Any = None
    _last_step: int = 0

    def __enter__(self) -> "Tracker":
        """Reach the service before any work is done. TensorBoard waits for a curve, since it imports torch."""
        if self.service == "tensorboard":
            return self
        if not find_spec(self.service):
            raise TalkiesError(f"trainer.tracker={self.service} needs: pip install {self.service}")
        try:
            self._start(0)
        except Exception as error:  # each service has errors of its own
            raise TalkiesError(f"Cannot start {self.service}: {str(error).strip()[:300]}") from error
        return self

    def curves(self, folder: Path, step: int) -> Callable[[dict[str, float], int], None]:
        """The way to log for the training that is done in `folder`: the run's own, or one of its folds'."""
        self._start(step)
        prefix = "" if folder == self.folder else f"{folder.name}/"
        return lambda values, step: self._log({prefix + name: value for name, value in values.items()}, step)

    def _start(self, step: int) -> None:
        """A resumed run goes on with the record that it began."""
        self._last_step = step
        if self._backend or not is_main_process():
            return
        from accelerate import tracking

        id_file = self.folder / f"{self.service}.id"
        run_id = id_file.read_text() if id_file.exists() else None
        if self.service == "mlflow":
            backend = tracking.MLflowTracker(PROJECT, run_id=run_id, run_name=self.run_name)
        elif self.service == "wandb":
            backend = tracking.WandBTracker(PROJECT, id=run_id, name=self.run_name, resume="allow", dir=self.folder)
        else:
            backend = tracking.TensorBoardTracker("tensorboard", self.folder, purge_step=step + 1)
        backend.main_process_only = False  # or it sets up accelerate's devices to ask
        backend.start()
        self._backend = backend
        if self.service != "tensorboard":
            id_file.write_text(backend.tracker.info.run_id if self.service == "mlflow" else backend.tracker.id)
        if not run_id and not step:  # MLflow refuses to change a setting
            backend.store_init_configuration(self.config)

    def _log(self, values: dict[str, float], step: int) -> None:
        self._last_step = step
        if not self._backend:
            return
        if self.service == "wandb":  # it drops steps that go back, as those of folds and resumed runs do
            self._backend.log(values | {"step": step})
        else:
            self._backend.log(values, step=step)

    def log_results(self, metrics: dict[str, Any]) -> None:
        """The scores of the exported model."""
        results = {
            f"final/{side}/{name}": value
            for side in ("val", "test")
            for name, value in metrics.get(side, {}).items()
            if isinstance(value, int | float)
        }
        self._log(results, self._last_step)

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        if not self._backend:
            return
        if failure and self.service == "mlflow":
            import mlflow

            mlflow.end_run("FAILED")
        elif failure and self.service == "wandb":
            self._backend.tracker.finish(exit_code=1)
        else:
            self._backend.finish()
