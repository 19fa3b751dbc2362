"""Build or update a library. Work is stored batch by batch, so an interrupted build goes on where it stopped."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..atomic import LOCK_FILE, atomic_path, locked
from ..data.files import Source
from ..data.inputs import DEFAULT_CLEANING, Failure
from ..data.parts import read_parts
from ..errors import NewerFormatError, TalkiesError
from ..inference.batches import Portable
from ..parallel import parallel_batches
from .listing import list_works
from .models import FACTS, ROLES, Models, choose_exports
from .snapshot import MANIFEST_FILE, Snapshot, publish
from .store import DOCUMENT, STORE_FILE, Store, pack_document
from .work import Work


@dataclass
class IndexReport:
    works: int = 0
    added: int = 0
    updated: int = 0
    removed: int = 0
    failures: list[Failure] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def build_index(
    folder: str | Path,
    out: str | Path,
    deep: bool | None = None,
    models: Sequence[str | Path] = (),
    prune: bool = False,
    device: str = "auto",
) -> IndexReport:
    """Make `out` hold the works now in `folder`. Works from other folders stay, unless `prune` is set.

    `deep` adds the views that need spaCy or a transformer, and `models` are exports to use. Later updates keep both.
    """
    folder, out, report = Path(folder).expanduser(), Path(out).expanduser(), IndexReport()
    found, report.warnings = list_works(folder, out)
    choose_exports(models, {})  # a wrong path should fail before anything is written
    with _claimed(out) as store:
        earlier = _earlier(out, report)
        old = {work.id: work for work in earlier.works} if earlier else {}
        works = _merged(_read_new(store, found, old, report), old, str(folder.resolve()), prune)
        if not works:
            raise TalkiesError(
                f"No file in {folder} could be read: {report.failures[0].path}: {report.failures[0].error}"
            )
        kept = Models(*earlier.model_folders).folders if earlier else {}
        loaded = Models(*(_copied(out, *item) for item in choose_exports(models, kept).items()), device=device)
        deep = bool(earlier and earlier.manifest.deep) if deep is None else deep
        views = [
            name
            for name, view in loaded.views.items()
            if deep or not view.slow or name in loaded.folders.keys() - set(ROLES)
        ]
        steps = dict.fromkeys([FACTS, *(step.name for name in views if (step := loaded.views[name].step))])
        parts = {step: loaded.part_name(step) for step in steps}
        contents = list(dict.fromkeys(work.content for work in works))
        _compute_missing(store, loaded, contents, parts)
        publish(out, works, loaded, views, parts, deep)
        store.delete(store.keys() - {(content, part) for content in contents for part in (DOCUMENT, *parts.values())})
    report.works, report.added = len(works), sum(work.id not in old for work in works)
    report.updated = sum(work.id in old and _differ(work, old[work.id]) for work in works)
    report.removed = len(old) + report.added - len(works)
    return report


def _differ(a: Work, b: Work) -> bool:
    return (a.content, a.title, a.year, a.labels) != (b.content, b.title, b.year, b.labels)


@contextmanager
def _claimed(out: Path) -> Iterator[Store]:
    if out.exists() and not (out / STORE_FILE).exists() and any(file.name != LOCK_FILE for file in out.iterdir()):
        raise TalkiesError(f"{out} holds other files. Choose a new or empty folder for the index.")
    with locked(out):
        Store(out).create()
        yield Store(out)


def _earlier(out: Path, report: IndexReport) -> Snapshot | None:
    try:
        return Snapshot(out) if (out / MANIFEST_FILE).exists() else None
    except NewerFormatError:
        raise
    except TalkiesError:
        report.warnings.append("the index was damaged, so it now holds this folder alone")
        return None


def _read(batch: Sequence[tuple[str, list[Source]]]) -> list[tuple[str, bytes | str]]:
    """Each work's packed document, or the reason why it has none."""
    documents = ((content, read_parts(parts, DEFAULT_CLEANING)) for content, parts in batch)
    return [(content, pack_document(doc) if doc.units else doc.warnings[0]) for content, doc in documents]


def _read_new(
    store: Store, found: list[tuple[Work, list[Source]]], old: dict[str, Work], report: IndexReport
) -> list[Work]:
    """The works that can be read. One whose file has gone bad keeps its earlier text."""
    stored = store.keys()
    errors: dict[str, str] = {}
    new = {work.content: parts for work, parts in found if (work.content, DOCUMENT) not in stored}
    for batch in parallel_batches(_read, list(new.items()), "Reading"):
        store.put((content, DOCUMENT, blob) for content, blob in batch if isinstance(blob, bytes))
        errors |= {content: reason for content, reason in batch if isinstance(reason, str)}
    report.failures = [Failure(work.path, errors[work.content]) for work, _ in found if work.content in errors]
    return [
        old[work.id] if work.content in errors else work
        for work, _ in found
        if work.content not in errors or (work.id in old and old[work.id].root == work.root)
    ]


def _merged(works: list[Work], old: dict[str, Work], root: str, prune: bool) -> list[Work]:
    """With the works of other folders. An id that one of those holds for another text gets this folder's name."""
    merged = {id: work for id, work in old.items() if work.root != root and not prune}
    for work in works:
        while (other := merged.get(work.id)) and other.content != work.content:
            work.id = f"{Path(root).name}/{work.id}"
        merged[work.id] = work
    return [merged[id] for id in sorted(merged)]


def _copied(out: Path, name: str, export: Path) -> Path:
    """A library holds its models, so that a later version of talkies measures new files as it did the old."""
    if not (target := out / "models" / Models.folder_name(name, export)).exists():
        with atomic_path(target) as partial:
            shutil.copytree(export, partial, copy_function=shutil.copyfile)
    return target


@dataclass
class _Documents(Sequence[tuple[str, bytes]]):
    """Read only when sliced."""

    store: Store
    contents: list[str]

    def __len__(self) -> int:
        return len(self.contents)

    def __getitem__(self, rows: Any) -> Any:
        return list(zip(self.contents[rows], self.store.blobs(self.contents[rows], DOCUMENT), strict=True))


def _compute_missing(store: Store, models: Models, contents: list[str], parts: dict[str, str]) -> None:
    stored = store.keys()
    for parallel in (True, False):
        steps = [step for step in parts if models.steps[step].parallel == parallel]
        lacking: dict[tuple[str, ...], list[str]] = {}
        for content in contents:
            lacking.setdefault(tuple(step for step in steps if (content, parts[step]) not in stored), []).append(
                content
            )
        for missing, some in lacking.items():
            if missing:
                work = Portable(
                    models.compute, tuple(models.folders.values()), ({step: parts[step] for step in missing},)
                )
                for batch in parallel_batches(
                    work, _Documents(store, some), "Indexing" if parallel else "Encoding", parallel
                ):
                    store.put(batch)
