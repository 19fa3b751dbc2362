"""What the server holds between requests: the open library, dropped-in files, and maps."""

from collections import OrderedDict
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from threading import Lock

from ..data.document import Document
from ..data.fingerprints import fingerprint
from ..errors import TalkiesError
from ..inference.segmenter import Segmenter
from ..library.library import Library, Visitor
from ..library.models import FACTS
from ..library.snapshot import MANIFEST_FILE
from ..library.work import Work
from .layouts import WorkMap, map_of

_MAX_VISITORS = 64
_MAX_MAPS = 32


class NotFoundError(TalkiesError):
    pass


class Shelf:
    def __init__(self, folder: Path) -> None:
        self._library = Library(folder)
        self._lock = Lock()
        self._opened = self._modified()
        self._visitors: OrderedDict[str, Visitor] = OrderedDict()
        self._maps: OrderedDict[str, Future[WorkMap]] = OrderedDict()
        self._mapper = ThreadPoolExecutor(1)

    def _modified(self) -> int:
        try:
            return (self._library.folder / MANIFEST_FILE).stat().st_mtime_ns
        except OSError:  # opening it again says what is wrong
            return 0

    @property
    def library(self) -> Library:
        """Opened again once `talkies index` has updated it."""
        with self._lock:
            modified = self._modified()
            if modified != self._opened:
                self._library = Library(self._library.folder)
                self._opened = modified
                self._maps.clear()
                for visitor in self._visitors.values():
                    visitor.rows.clear()
            return self._library

    @cached_property
    def segmenter(self) -> Segmenter:
        return Segmenter()

    def work(self, library: Library, id: str) -> Work:
        """By id alone: nothing that a request says is ever taken for a path."""
        if id in library.snapshot.rows:
            return library.works[library.snapshot.rows[id]]
        if visitor := self._visitors.get(id):
            return visitor
        raise NotFoundError("No work has this id. A dropped-in file is kept only while the explorer runs.")

    def add_visitor(self, document: Document) -> Visitor:
        library = self.library
        visitor = library.visitor(document)
        visitor.id = f"upload-{fingerprint(vars(document))[:16]}"
        visitor.take_facts(library.row(visitor, FACTS))
        with self._lock:
            self._visitors[visitor.id] = visitor
            if len(self._visitors) > _MAX_VISITORS:
                self._visitors.popitem(last=False)
        return visitor

    def map(self, library: Library, weights: dict[str, float]) -> "Future[WorkMap]":
        """Maps take seconds, so they are made one at a time, and once however many people ask."""
        key = repr(sorted(weights.items()))
        with self._lock:
            if key not in self._maps:
                if sum(not future.done() for future in self._maps.values()) >= 4:
                    raise TalkiesError("Several maps are being drawn. Try again in a minute.")
                self._maps[key] = self._mapper.submit(map_of, library, weights)
                if len(self._maps) > _MAX_MAPS:
                    self._maps.popitem(last=False)
            return self._maps[key]
