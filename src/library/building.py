"""Build or update a library. Its steps go through the cache, so an interrupted build goes on where it stopped."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ..atomic import locked
from ..data.cache.copies import Copy, read_copies
from ..data.cache.records import Record
from ..data.cache.stored import DOCUMENTS, StoredDocument, StoredTexts
from ..data.reading.files import Source
from ..data.reading.inputs import DEFAULT_CLEANING, Failure
from ..errors import TalkiesError
from ..inference.batches import Portable
from .absent import gone_roots, moved_here, out_of_reach
from .earlier import Earlier, check_is_index, read_earlier
from .listing import Listing, list_works, sources_in
from .merging import grouped, joined, work_of
from .model_copies import ROLES, copy_models, exports_by_role
from .models import FACTS, Models
from .publishing import Contents, publish
from .work import Work

Documents = dict[str, StoredDocument]  # by `Listing.key`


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
    folder = Path(folder).expanduser()
    out = Path(out).expanduser()
    report = IndexReport()
    # A wrong path should fail before anything is written.
    sources = sources_in(folder, out)
    exports = exports_by_role(models)
    check_is_index(out)
    with locked(out):
        earlier = read_earlier(out, folder, report.warnings)
        old_works = list(map(work_of, grouped(earlier.listings)))
        listings, documents = _Update(folder, earlier, prune, report).listings(sources)
        groups = grouped(listings)
        works = list(map(work_of, groups))
        texts = StoredTexts([documents[_share_key(group)] for group in groups], earlier.records)

        loaded = Models(*copy_models(out, exports, earlier.models, report.warnings), device=device)
        deep = earlier.deep if deep is None else deep
        views = _chosen_views(loaded, deep)
        publish(out, Contents(works, listings, _records(texts, loaded, views), loaded, views, deep))
    _count(report, old_works, works)
    return report


@dataclass
class _Update:
    """Brings one folder's listings up to date, and finds a text for every listing."""

    folder: Path
    earlier: Earlier
    prune: bool
    report: IndexReport
    documents: Documents = field(default_factory=dict)

    def listings(self, sources: list[Source]) -> tuple[list[Listing], Documents]:
        root = os.path.realpath(self.folder)
        for listing in moved_here(self.earlier.listings, self.folder, sources):
            listing.work.root = root
        before = [listing for listing in self.earlier.listings if listing.work.root == root]
        others = [listing for listing in self.earlier.listings if listing.work.root != root and not self.prune]
        for gone, some in gone_roots(others).items():
            self.report.warnings.append(f"{gone} is not there; its {_staying(len(some))} until you use --prune")
        own = self._with_texts(self._read_folder(sources, before))
        listings = joined(own, before, self._with_texts(others))
        if not listings:
            first = self.report.failures[0]
            raise TalkiesError(f"No file in {self.folder} could be read: {first.path}: {first.error}")
        return listings, self.documents

    def _read_folder(self, sources: list[Source], before: list[Listing]) -> list[Listing]:
        """A work whose file cannot be read or reached stays as it was."""
        hidden = out_of_reach(before, self.folder, sources, trust_mounts=not self.prune)
        for obstacle, files in hidden.items():
            self.report.failures.append(Failure(str(obstacle), _why_kept(obstacle, len(files))))
        # Listed as if they were there, hidden files keep their rows in the table, and other works keep their ids.
        absent = dict.fromkeys(source for files in hidden.values() for source in files)
        found, warnings = list_works([*(s for s in sources if s.path not in hidden), *absent], self.folder)
        self.report.warnings += warnings

        readable = []
        bad_files = set()
        bad_ids = set()
        for (listing, copy), error in zip(found, self._read(found), strict=True):
            if error is None:
                readable.append(listing)
                continue
            bad_files.update(listing.files)
            bad_ids.add(listing.own_id)
            if not any(part in absent for part in copy.parts):
                self.report.failures.append(Failure(listing.work.path, error))
        good_files = {file for listing in readable for file in listing.files}
        return readable + [
            listing
            for listing in before
            if bad_files.intersection(listing.files)
            or (listing.own_id in bad_ids and good_files.isdisjoint(listing.files))
        ]

    def _read(self, found: list[tuple[Listing, Copy]]) -> list[str | None]:
        """Gives each listing its text. Returns, for each, why it has none."""
        texts = read_copies([copy for _, copy in found], DEFAULT_CLEANING, self.earlier.records)
        for (listing, copy), document in zip(found, texts.documents, strict=True):
            if not document.is_empty:
                listing.work.content = copy.content
                listing.key = document.record.key.decode()
                self.documents[listing.key] = document
        return [document.warnings[0] if document.is_empty else None for document in texts.documents]

    def _with_texts(self, listings: list[Listing]) -> list[Listing]:
        """A text that was not just read comes from the index, or from its file if the index's copy is damaged."""
        self.documents |= self.earlier.documents({listing.key for listing in listings} - self.documents.keys())
        lost = [listing for listing in listings if listing.key not in self.documents]
        errors = self._read([(listing, Copy.of(listing.sources(Path(listing.work.root)))) for listing in lost])
        for listing, error in zip(lost, errors, strict=True):
            if error:
                advice = f"Its copy in the index is damaged, so it is left out until you index {listing.work.root}"
                self.report.failures.append(Failure(listing.work.path, f"{error}. {advice}"))
        return [listing for listing in listings if listing.key in self.documents]


def _staying(count: int) -> str:
    return "1 work stays" if count == 1 else f"{count} works stay"


def _why_kept(obstacle: Path, count: int) -> str:
    if not os.path.lexists(obstacle):
        return f"it is not mounted; its {_staying(count)} in the index until you use --prune"
    is_open = os.access(obstacle, os.R_OK | os.X_OK) and obstacle.is_dir()
    state = "is empty or not mounted" if is_open else "cannot be opened"
    return f"it {state}; its {_staying(count)} in the index until it is back or deleted"


def _share_key(group: list[Listing]) -> str:
    """The index holds one text for a work, which any of its listings must be able to find."""
    for listing in group:
        listing.key = group[0].key
    return group[0].key


def _chosen_views(models: Models, deep: bool) -> list[str]:
    own = models.folders.keys() - set(ROLES)
    return [name for name, view in models.views.items() if deep or not view.slow or name in own]


def _records(texts: StoredTexts, models: Models, views: list[str]) -> dict[str, list[Record]]:
    records = {DOCUMENTS: [document.record for document in texts.documents]}
    steps = [models.views[view].step for view in views]
    for name in dict.fromkeys([FACTS, *(step.name for step in steps if step)]):
        apply = Portable(models.apply, tuple(models.folders.values()), (name,))
        records[name] = texts.records(models.steps[name], apply)
    return records


def _count(report: IndexReport, old_works: list[Work], works: list[Work]) -> None:
    old = {work.id: work for work in old_works}
    report.works = len(works)
    report.added = sum(work.id not in old for work in works)
    report.updated = sum(work.id in old and _differ(work, old[work.id]) for work in works)
    report.removed = len(old) + report.added - len(works)


def _differ(a: Work, b: Work) -> bool:
    return (a.content, a.title, a.year, a.labels) != (b.content, b.title, b.year, b.labels)
