"""Check that a base was trained as the user now asks."""

from treeshift.experiment.config.request import Request
from treeshift.experiment.config.schema import Config
from treeshift.experiment.config.unread import is_under
from treeshift.experiment.loading.pool import PoolSource
from treeshift.experiment.loading.source import Source
from treeshift.recipes.pool import PoolConfig
from treeshift.recipes.pooling.base import Base, settings_of
from treeshift.reporting.record import flatten
from treeshift.runtime.errors import InputError

# What a user types, and the setting of a base that it ends up in.
_SETTINGS = {
    "features": ("features",),
    "encoder": ("encoder",),
    "decoder": ("decoder",),
    "size": ("encoder", "decoder"),
    "optimizer": ("training.optimizer",),
    "batch_words": ("training.optimizer.batch_words",),
    "trainer.max_epochs": ("training.max_epochs",),
    "method.pretraining": ("pretraining",),
}


def refuse_other_settings(base: Base, source: Source | PoolSource, config: Config, request: Request) -> None:
    """Refuse a typed setting that the base would silently overrule. What was not typed is taken from the base."""
    assert isinstance(config.recipe, PoolConfig)
    theirs, ours = (
        dict(flatten(base.settings)),
        dict(flatten(settings_of(config.recipe.parser, config.recipe.pretraining))),
    )
    advice = "Leave the setting out, or name a new folder for the base"
    for typed in request.typed:
        for prefix, places in _SETTINGS.items():
            rest = "" if prefix == "size" else typed.removeprefix(prefix)
            affected = [
                key for key in ours if is_under(typed, [prefix]) and is_under(key, [one + rest for one in places])
            ]
            if changed := [key for key in affected if ours[key] != theirs.get(key)]:
                cause = (
                    f"the base was trained with {changed[0]}={theirs.get(changed[0])}, so {typed} cannot take effect"
                )
                raise InputError(f"{base.folder}: {cause}. {advice}")
        chooses_trees = is_under(typed, ["source"]) and typed not in ("source", "source.root")
        if (
            chooses_trees
            and isinstance(source, PoolSource)
            and (source.credits, source.weights) != (base.credits, base.weights)
        ):
            raise InputError(f"{base.folder}: the base was trained on other treebanks than {typed} asks for. {advice}")
