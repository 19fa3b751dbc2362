"""The code that a module runs: its own, and all that it imports, wherever the import stands."""

import ast
import sys
import time
import uuid
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import xxhash

_PACKAGE_FOLDER = Path(__file__).parents[2]
_PACKAGE_NAMES = {"talkies", __name__.partition(".")[0]}
_LIBRARY_FOLDERS = {"site-packages", "dist-packages"}
_BLOCKS = ("body", "orelse", "finalbody", "handlers", "cases")
_STARTED = time.time()
_THIS_PROCESS = uuid.uuid4().hex


@dataclass(frozen=True)
class _Module:
    digest: str
    imports: tuple[Path, ...] = ()


def code_digests(files: Iterable[Path]) -> list[str]:
    """One for each module that these reach. Comments, docstrings, layout and the files' places do not count."""
    reached: dict[Path, str] = {}
    waiting = list(files)
    while waiting:
        file = waiting.pop()
        if file not in reached:
            module = _module(file)
            reached[file] = module.digest
            waiting += module.imports
    return sorted(reached.values())


@cache
def _module(file: Path) -> _Module:
    if not file.is_file():  # typed at a prompt, or in a notebook
        return _Module(_THIS_PROCESS)
    if _LIBRARY_FOLDERS.intersection(file.parts) and not file.is_relative_to(_PACKAGE_FOLDER):
        return _Module(_library_digest(file))
    source = file.read_bytes()
    if file.suffix != ".py":
        return _Module(xxhash.xxh3_128_hexdigest(source))
    # This process may still run the code from before an edit, and must not pass its results off as the new code's.
    if _STARTED < file.stat().st_mtime <= time.time():
        return _Module(_THIS_PROCESS)
    tree = ast.parse(source)
    names = [name for statement in _prune(tree) for name in _imported_names(statement)]
    if "importlib.import_module" in names:  # the modules that it loads are named in strings
        strings = (node.value for node in ast.walk(tree) if isinstance(node, ast.Constant))
        names += [name for name in strings if isinstance(name, str) and name.startswith(".")]
    imports = tuple(filter(None, (_find(name, file) for name in names)))
    return _Module(xxhash.xxh3_128_hexdigest(ast.dump(tree).encode()), imports)


def _library_digest(file: Path) -> str:
    """An installed library counts by its version, which is in the name of its metadata or else in its first file."""
    site = next(folder for folder in file.parents if folder.name in _LIBRARY_FOLDERS)
    name = file.relative_to(site).parts[0].partition(".")[0]
    versions = [entry for entry in _installed(site) if entry.startswith(f"{name.lower()}-")]
    return " ".join(versions) or xxhash.xxh3_128_hexdigest(file.read_bytes())


@cache
def _installed(site: Path) -> list[str]:
    return sorted(folder.name.lower() for folder in site.glob("*.dist-info"))


def _prune(node: ast.AST) -> Iterator[ast.AST]:
    """Take out the statements that do nothing at run time, and give the rest at any depth."""
    for name in _BLOCKS:
        block = getattr(node, name, [])
        block[:] = [statement for statement in block if not _is_idle(statement)]
        for statement in block:
            yield statement
            yield from _prune(statement)


def _is_idle(statement: ast.AST) -> bool:
    match statement:
        case ast.Expr(value=ast.Constant()) | ast.If(test=ast.Name(id="TYPE_CHECKING"), orelse=[]):
            return True
    return False


def _imported_names(statement: ast.AST) -> list[str]:
    """Dotted names, each of which may be a module."""
    if isinstance(statement, ast.Import):
        return [alias.name for alias in statement.names]
    if not isinstance(statement, ast.ImportFrom):
        return []
    parent = "." * statement.level + (statement.module or "")
    if statement.module is None:
        return [parent + alias.name for alias in statement.names]
    return [parent, *(f"{parent}.{alias.name}" for alias in statement.names)]


def _find(name: str, importer: Path) -> Path | None:
    """A module's file, found without importing it. None for the standard library, and for what is no module."""
    parts = name.lstrip(".").split(".")
    level = len(name) - len(name.lstrip("."))
    if not all(map(str.isidentifier, parts)) or level > len(importer.parents):
        return None
    if level:
        return _file_of(importer.parents[level - 1].joinpath(*parts))
    top, *inner = parts
    if top in _PACKAGE_NAMES:
        return _file_of(_PACKAGE_FOLDER.joinpath(*inner))
    origin = _origin(top)
    if origin and inner and not _LIBRARY_FOLDERS.intersection(origin.parts):
        return _file_of(origin.parent.joinpath(*inner))
    return origin


@cache
def _origin(top: str) -> Path | None:
    if top in sys.stdlib_module_names or top == "__main__":
        return None
    file = getattr(sys.modules.get(top), "__file__", None) or getattr(find_spec(top), "origin", None)
    return Path(file) if file else None


@cache
def _file_of(module: Path) -> Path | None:
    return next((file for file in (module / "__init__.py", module.with_suffix(".py")) if file.is_file()), None)
