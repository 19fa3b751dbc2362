"""Hashes that stand for settings, code and files."""

from functools import cache
from pathlib import Path

import xxhash


def fingerprint(*parts: object) -> str:
    return xxhash.xxh3_128_hexdigest(repr(parts).encode())


def text_digest(text: str) -> str:
    """By which an export lists the texts that it learnt from."""
    return xxhash.xxh3_64_hexdigest(text.encode())


@cache
def code_fingerprint(module_file: str) -> str:
    """Part of every key, so that a new version of a step never meets the old version's results.

    It covers the module's whole package, since a step leans on its neighbours.
    """
    return fingerprint(*(file.read_bytes() for file in sorted(Path(module_file).parent.rglob("*.py"))))


def folder_fingerprint(folder: Path) -> str:
    files = sorted(file for file in folder.rglob("*") if file.is_file())
    return fingerprint(*(xxhash.xxh3_64_hexdigest(file.read_bytes()) for file in files))
