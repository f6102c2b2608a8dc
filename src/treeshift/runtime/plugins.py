"""Methods, encoders, decoders and features are modules, found by name in their package."""

import importlib
import pkgutil
from types import ModuleType
from typing import TypeVar

from treeshift.runtime.errors import InputError

Base = TypeVar("Base")


def find(package: str, name: str) -> ModuleType:
    """Import a module of `package`, and never any other, since `name` may come from a stranger's model."""
    modules = pkgutil.iter_modules(importlib.import_module(package).__path__)
    names = [module.name for module in modules if not module.ispkg]
    if name not in names:
        raise InputError(f"'{name}' is not one of the {package.rpartition('.')[2]}: {', '.join(names)}")
    return importlib.import_module(f"{package}.{name}")


def find_class(package: str, name: str, base: type[Base]) -> type[Base]:
    """Return the one subclass of `base` that a module of `package` defines."""
    module = find(package, name)
    own = [value for value in vars(module).values() if isinstance(value, type) and value.__module__ == module.__name__]
    found = [cls for cls in own if issubclass(cls, base)]
    if len(found) != 1:
        raise InputError(f"{module.__file__}: the module must define one subclass of {base.__name__}, not {len(found)}")
    return found[0]
