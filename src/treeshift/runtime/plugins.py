"""Methods, encoders, decoders and features are modules, found by name in their package."""

import importlib
import pkgutil
from types import ModuleType

from treeshift.runtime.errors import InputError


def find(package: str, name: str) -> ModuleType:
    """Only a module of `package` is ever imported, since `name` may come from a stranger's model."""
    names = [module.name for module in pkgutil.iter_modules(importlib.import_module(package).__path__)]
    if name not in names:
        raise InputError(f"'{name}' is not one of the {package.rpartition('.')[2]}: {', '.join(names)}")
    return importlib.import_module(f"{package}.{name}")
