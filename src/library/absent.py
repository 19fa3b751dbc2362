"""Why files that were indexed are not there now. Only those that were deleted may leave the index."""

import os
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from ..data.cache.copies import Copy
from ..data.reading.files import Source
from .listing import Listing


def out_of_reach(
    listings: list[Listing], folder: Path, sources: list[Source], trust_mounts: bool
) -> dict[Path, list[Source]]:
    """The folders, links and archives that hide files of these listings, each with those files."""
    present = set(sources)
    hidden = defaultdict(list)
    for listing in listings:
        for source in listing.sources(folder):
            if source in present:
                continue
            if source.member and Source(source.path) in present:  # the archive gave nothing
                hidden[source.path].append(source)
            elif obstacle := _obstacle(source.path) or (trust_mounts and _lost_mount(listing)):
                hidden[obstacle].append(source)
    return dict(hidden)


def _obstacle(path: Path) -> Path | None:
    """The last thing on the way to a missing path, if that cannot be opened, or is empty as a bare mount point is."""
    for place in (path, *path.parents):
        try:
            place.lstat()
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:
            return _obstacle(place.parent) or place.parent
        try:
            return None if any(not entry.name.startswith(".") for entry in place.iterdir()) else place
        except NotADirectoryError:
            return None
        except OSError:
            return place
    return None


def _lost_mount(listing: Listing) -> Path | None:
    """Desktops remove a mount point with its disk."""
    return Path(listing.mount) if listing.mount and not os.path.ismount(listing.mount) else None


def gone_roots(listings: Iterable[Listing]) -> dict[str, list[Listing]]:
    """By folder, the listings of those that are no longer there."""
    by_root = defaultdict(list)
    for listing in listings:
        by_root[listing.work.root].append(listing)
    return {root: some for root, some in by_root.items() if not os.path.lexists(root)}


def moved_here(listings: list[Listing], folder: Path, sources: list[Source]) -> list[Listing]:
    """The listings of a folder that is gone, when most of its files have now turned up in `folder`."""
    gone = gone_roots(listings)
    if not gone:
        return []
    root = os.path.realpath(folder)
    known = {source for listing in listings if listing.work.root == root for source in listing.sources(folder)}
    new = set(sources) - known
    contents = {Copy.of([source]).content for source in new}
    moved = []
    for old_root, some in gone.items():
        found = [one for one in some if one.work.content in contents or new.issuperset(one.sources(folder))]
        if 2 * len(found) <= len(some) or any(map(_lost_mount, some)):
            continue
        # Names alone prove nothing: every season has an episode01.srt.
        if any(one.work.content in contents or one.work.content == _content_in(folder, one) for one in found):
            moved += found if _obstacle(Path(old_root)) else some
    return moved


def _content_in(folder: Path, listing: Listing) -> str:
    return Copy.of(listing.sources(folder)).content
