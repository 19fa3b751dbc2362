"""From what each folder lists to the library's works. Folders may share a file, or use one id for two texts."""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from ..terminal import valid_unicode
from .listing import Listing
from .work import Work

RealFiles = tuple[tuple[str, str | None], ...]


def _real_files(listing: Listing) -> RealFiles:
    return tuple((os.path.realpath(Path(listing.work.root, name)), member) for name, member in listing.files)


def joined(own: list[Listing], before: list[Listing], others: list[Listing]) -> list[Listing]:
    """One folder's listings with those of the others. `before` is what that folder listed last time.

    An id stays with the text that has it. Another text gets its folder's name in front.
    """
    by_files = {_real_files(listing): listing for listing in own} if others else {}
    untouched: list[Listing] = []
    edited: list[Listing] = []
    for other in others:
        same = by_files.get(_real_files(other), other)
        (untouched if same.work.content == other.work.content else edited).append(other)
        other.work.content = same.work.content
        other.key = same.key
    earlier_ids = {listing.own_id: listing.work.id for listing in before}
    for listing in own:
        listing.work.id = earlier_ids.get(listing.own_id, listing.work.id)

    contents: dict[str, str] = {}
    used: set[tuple[str, str]] = set()
    listings = [*untouched, *edited, *sorted(own, key=lambda listing: listing.own_id not in earlier_ids)]
    for work in (listing.work for listing in listings):
        while contents.get(work.id, work.content) != work.content or (work.root, work.id) in used:
            work.id = f"{valid_unicode(Path(work.root).name)}/{work.id}"
        contents[work.id] = work.content
        used.add((work.root, work.id))
    return sorted(listings, key=lambda listing: (listing.work.id, listing.work.root))


def grouped(listings: list[Listing]) -> list[list[Listing]]:
    """The listings of each work, in order of id: those with one id, and another folder's unlabelled one of its file."""
    several_roots = len({listing.work.root for listing in listings}) > 1
    groups: list[list[Listing]] = []
    by_id: dict[str, list[Listing]] = {}
    by_files: dict[RealFiles, list[Listing]] = {}
    for listing in sorted(listings, key=lambda listing: (not listing.in_table, listing.work.root, listing.work.id)):
        files = _real_files(listing) if several_roots else ()
        group = by_id.get(listing.work.id)
        same_file = by_files.get(files)
        if group is None and same_file and not listing.in_table and not _has_root(same_file, listing.work.root):
            group = same_file
        if group is None:
            group = []
            groups.append(group)
        group.append(listing)
        by_id[listing.work.id] = group
        by_files.setdefault(files, group)
    return sorted(groups, key=lambda group: group[0].work.id)


def _has_root(listings: Iterable[Listing], root: str) -> bool:
    return any(listing.work.root == root for listing in listings)


def work_of(group: list[Listing]) -> Work:
    """With the labels that any of its folders gives it."""
    works = [listing.work for listing in group]
    labels = list(dict.fromkeys(label for work in works for label in work.labels))
    year = next((work.year for work in works if work.year), None)
    return replace(works[0], labels=labels, year=year)
