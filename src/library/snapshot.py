"""What depends on the whole collection, derived anew after each update and then published by one rename."""

import json
import shutil
import uuid
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from scipy import sparse

from ..atomic import atomic_path
from ..errors import TalkiesError, check_format
from ..models.search.ranking import index_arrays
from ..models.similarity.spaces import Matrix, Statistics, is_present
from ..models.similarity.views import label_rows
from ..progress import progress
from .models import FACTS, Models
from .store import Store
from .work import Work

FORMAT_VERSION = 1
MANIFEST_FILE = "library.json"
FEWEST_FOR_STATISTICS = 25  # a smaller library takes those of the similarity model


@dataclass(frozen=True)
class Manifest:
    snapshot: str  # its folder
    models: list[str]  # their folders
    parts: dict[str, str]  # the name under which each step's results are stored
    views: dict[str, str]  # with a phrase on each
    weights: dict[str, float]  # by default
    deep: bool


def _save(folder: Path, arrays: Mapping[str, np.ndarray]) -> None:
    folder.mkdir(parents=True)
    for name, array in arrays.items():
        np.save(folder / f"{name}.npy", array, allow_pickle=False)


def publish(
    folder: Path, works: list[Work], models: Models, views: list[str], parts: dict[str, str], deep: bool
) -> None:
    store, contents = Store(folder), [work.content for work in works]
    for work, facts in zip(works, store.rows(contents, parts[FACTS]), strict=True):
        work.take_facts(facts)
    target, present = folder / f"snapshot-{uuid.uuid4().hex[:12]}", {}
    with atomic_path(target) as partial:
        for view in progress([models.views[name] for name in views], "Deriving", unit="view"):
            if view.step:
                wanted = [name for name in view.step.columns if name.startswith(view.space.column)]
                rows = [{name: row[name] for name in wanted} for row in store.rows(contents, parts[view.step.name])]
            else:
                rows = label_rows(work.labels for work in works)
            statistics = view.space.fit(rows)
            if view.step and statistics.get("works", len(rows)) < FEWEST_FOR_STATISTICS:
                statistics = models.similarity.statistics.get(view.name, statistics)
            matrix = view.space.vectors(rows, statistics)
            if is_present(matrix).any():
                present[view.name] = view.about
                _save(partial / view.name / "statistics", statistics)
                _save(partial / view.name / "vectors", _as_arrays(matrix))
        _save(partial / "search", index_arrays(store.rows(contents, parts[models.search.step.name]), models.search))
        (partial / "works.json").write_text(json.dumps([vars(work) for work in works]))
    weights = models.similarity.weights
    weights = weights if weights.keys() <= set(views) else models.similarity.fast_weights
    weights = {name: weight for name, weight in weights.items() if name in present} or dict.fromkeys(present, 1.0)
    manifest = Manifest(target.name, [path.name for path in models.folders.values()], parts, present, weights, deep)
    with atomic_path(folder / MANIFEST_FILE) as partial:
        partial.write_text(json.dumps({"format_version": FORMAT_VERSION, **asdict(manifest)}, indent=2) + "\n")
    for old in {*folder.glob("snapshot-*"), *folder.glob("models/*")} - {target, *models.folders.values()}:
        shutil.rmtree(old, ignore_errors=True)


def _as_arrays(matrix: Matrix) -> dict[str, np.ndarray]:
    if not sparse.issparse(matrix):
        return {"dense": matrix}
    parts = {"data": matrix.data, "indices": matrix.indices, "indptr": matrix.indptr}
    return parts | {"shape": np.array(matrix.shape)}


class Snapshot:
    """Arrays are mapped, not read, so opening is quick and an update cannot pull them away."""

    def __init__(self, folder: Path) -> None:
        if not (folder / MANIFEST_FILE).exists():
            raise TalkiesError(f"{folder} holds no finished index. Make one with: talkies index FOLDER --out {folder}")
        try:
            fields = json.loads((folder / MANIFEST_FILE).read_bytes())
            check_format(folder, fields.pop("format_version"), FORMAT_VERSION)
            self.manifest = manifest = Manifest(**fields)
            if any(
                Path(name).name != name or name == ".."
                for name in (manifest.snapshot, *manifest.models, *manifest.views)
            ):
                raise ValueError("it names a folder outside itself")
            home = folder / manifest.snapshot
            self.works = [Work(**work) for work in json.loads((home / "works.json").read_bytes())]
            self.search = _mapped(home / "search")
            self.statistics: dict[str, Statistics] = {
                name: _mapped(home / name / "statistics") for name in manifest.views
            }
            self.vectors: dict[str, Matrix] = {
                name: _matrix(_mapped(home / name / "vectors")) for name in manifest.views
            }
        except (OSError, EOFError, ValueError, KeyError, TypeError, AttributeError) as error:
            raise TalkiesError(f"The index in {folder} is damaged ({error}). `talkies index` rebuilds it.") from error
        self.model_folders = [folder / "models" / name for name in manifest.models]
        self._present: dict[str, np.ndarray] = {}

    def present(self, view: str) -> np.ndarray:
        if view not in self._present:
            self._present[view] = is_present(self.vectors[view])
        return self._present[view]

    @cached_property
    def rows(self) -> dict[str, int]:
        return {work.id: row for row, work in enumerate(self.works)}


def _mapped(folder: Path) -> dict[str, np.ndarray]:
    return {file.stem: np.asarray(np.load(file, "r")) for file in folder.iterdir()}


def _matrix(arrays: dict[str, np.ndarray]) -> Matrix:
    if "dense" in arrays:
        return arrays["dense"]
    return sparse.csr_matrix((arrays["data"], arrays["indices"], arrays["indptr"]), tuple(arrays["shape"]))
