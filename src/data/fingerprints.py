"""Hashes that stand for settings, code and files."""

import inspect
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import xxhash

from .cache.code_graph import code_digests


def fingerprint(*parts: object) -> str:
    return xxhash.xxh3_128_hexdigest(repr(parts).encode())


def text_digest(text: str) -> str:
    """By which an export lists the texts that it learnt from."""
    return xxhash.xxh3_64_hexdigest(text.encode())


def code_fingerprint(*module_files: str) -> str:
    """Changes with what these modules do, and with all that they import."""
    return fingerprint(*code_digests(map(Path, module_files)))


def function_fingerprint(function: Callable[..., Any]) -> str:
    """Of a function's code, and that of the functions and objects that are bound to it."""
    parts = [part for part in _code_behind(function) if part.__module__ not in sys.stdlib_module_names]
    return fingerprint([part.__qualname__ for part in parts], code_fingerprint(*map(_source_file, parts)))


def _code_behind(value: Any) -> Iterator[Any]:
    """Functions and classes."""
    if isinstance(value, partial):
        for part in (value.func, *value.args, *value.keywords.values()):
            yield from _code_behind(part)
    elif inspect.ismethod(value):
        yield value.__func__
        yield from _code_behind(value.__self__)
    elif inspect.isclass(value) or hasattr(value, "__qualname__"):
        yield value
    else:
        yield type(value)


def _source_file(code: Any) -> str:
    return getattr(sys.modules.get(code.__module__), "__file__", None) or ""


def folder_fingerprint(folder: Path) -> str:
    return files_fingerprint(file for file in folder.rglob("*") if file.is_file())


def files_fingerprint(files: Iterable[Path]) -> str:
    return fingerprint(*(xxhash.xxh3_64_hexdigest(file.read_bytes()) for file in sorted(files)))
