"""Find a method's functions and its config class by the method's name."""

from collections.abc import Callable
from typing import Any, NamedTuple, get_type_hints

from treeshift.recipes import Outcome, RecipeConfig, Reordering, TargetData
from treeshift.runtime import plugins
from treeshift.runtime.errors import InputError
from treeshift.training.context import Context
from treeshift.training.mixture import Mixture


class Method(NamedTuple):
    config_class: type[RecipeConfig]
    recipe: Callable[[Mixture, TargetData, Any, Context], Outcome]
    reordering: Callable[[Mixture, TargetData, Any, Context], Reordering] | None
    check: Callable[[Mixture, TargetData, Any], None] | None


def find_method(name: str) -> Method:
    """The config class is the annotation of the recipe's `config`, or `RecipeConfig` if it has none."""
    module = plugins.find("treeshift.recipes", name)
    if not (recipe := getattr(module, f"{name}_recipe", None)):
        raise InputError(f"{module.__file__}: the module has no function {name}_recipe")
    config_class = get_type_hints(recipe).get("config", RecipeConfig)
    return Method(config_class, recipe, getattr(module, f"{name}_reordering", None), getattr(module, "check", None))
