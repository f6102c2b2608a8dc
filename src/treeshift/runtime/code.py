"""Hash a module together with all the code that it imports, so that an edit to any of it is noticed."""

import functools
import hashlib
import re
import sys
import sysconfig
import uuid
from collections.abc import Iterator
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
_LIBRARIES = tuple({sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")})

# Patterns are many times quicker than a syntax tree, and a match too many does no harm.
_FROM_IMPORT = re.compile(r"^[ \t]*from +(\.*)([\w.]*) +import +(\([^)]*\)|.*)", re.MULTILINE)
_IMPORT = re.compile(r"^[ \t]*import +(.*)", re.MULTILINE)
_PLUGIN_PACKAGE = re.compile(r'"(treeshift(?:\.\w+)+)"')


def code_digest(module: str) -> str:
    """Return a hash of an imported module's source, and of the source that it imports at any depth.

    That covers treeshift and the user's own files, but no installed library.
    """
    if file := getattr(sys.modules[module], "__file__", None):
        return _digest(Path(file)) if _is_own(Path(file)) else module
    # Code typed into a notebook can change unseen, so it never counts as the same.
    return uuid.uuid4().hex if module == "__main__" else module


@functools.cache
def _digest(start: Path) -> str:
    found, pending = {start}, [start]
    while pending:
        new = _dependencies(pending.pop()) - found
        found |= new
        pending += new
    sources = sorted(f"{file.name}\n{_source(file)}" for file in found)
    return hashlib.sha256("\0".join(sources).encode()).hexdigest()


@functools.cache
def _dependencies(file: Path) -> frozenset[Path]:
    """Return the modules that a file imports, and the YAML beside it, which may hold rules."""
    if file.suffix != ".py":
        return frozenset()
    files = {path for stem in _imported(file) for path in (stem.with_suffix(".py"), stem / "__init__.py")}
    for package in _PLUGIN_PACKAGE.findall(_source(file)):  # its modules are imported by name at run time
        files.update(path for folder in _locate(package) for path in folder.glob("*.py"))
    if file.is_relative_to(_PACKAGE):
        files.update(file.parent.glob("*.yaml"))
        files.update(path for path in file.parent.glob("*/*.yaml") if not path.with_name("__init__.py").exists())
    return frozenset(filter(Path.is_file, files))


def _imported(file: Path) -> Iterator[Path]:
    """Yield the path, without a suffix, of everything that the file imports and that might be a module."""
    for names in _IMPORT.findall(_source(file)):
        for name in re.findall(r"[\w.]+", names):
            yield from _locate(name)
    for dots, module, names in _FROM_IMPORT.findall(_source(file)):
        for stem in [file.parents[len(dots) - 1].joinpath(*module.split("."))] if dots else _locate(module):
            yield stem
            if stem.is_dir():
                yield from (stem / name for name in re.findall(r"\w+", names))


@functools.cache
def _locate(module: str) -> list[Path]:
    """Return where a module of treeshift's or the user's own may be, without importing it."""
    top, *inner = module.split(".")
    if top == _PACKAGE.name:
        return [_PACKAGE.joinpath(*inner)]
    return [Path(folder, top, *inner).absolute() for folder in sys.path if top and _is_own(Path(folder).absolute())]


def _is_own(path: Path) -> bool:
    in_library = str(path).startswith(_LIBRARIES) or "site-packages" in path.parts
    return path.is_relative_to(_PACKAGE) or not in_library


@functools.cache
def _source(file: Path) -> str:
    return file.read_text(encoding="utf-8", errors="replace")


# Read now: a file that is edited during a long run is not the code that is running.
for _file in _PACKAGE.rglob("*.py"):
    _source(_file)
