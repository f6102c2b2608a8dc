"""Turn the `callbacks` group into functions that make Lightning callbacks."""

from collections.abc import Callable, Mapping
from typing import Any

import pytorch_lightning as pl
from hydra.errors import InstantiationException
from hydra.utils import instantiate
from lightning_fabric.utilities.exceptions import MisconfigurationException

from treeshift.runtime.errors import InputError


def callback_makers(callbacks: Mapping[str, Mapping[str, Any] | None]) -> list[Callable[[], pl.Callback]]:
    """Return a maker for each callback that is not null. Each is tried once, so that a mistake shows at once."""
    makers = []
    for name, node in callbacks.items():
        if node is None:
            continue
        if "_target_" not in node:
            raise InputError(f"callbacks.{name}: give its class, as in +callbacks.{name}._target_=my.Callback")
        try:
            make = instantiate(node, _partial_=True, _convert_="all")
            made = make()
        except (InstantiationException, TypeError, ValueError, MisconfigurationException) as error:
            raise InputError(f"callbacks.{name}: {str(error.__cause__ or error).splitlines()[0]}") from error
        if not isinstance(made, pl.Callback):
            raise InputError(f"callbacks.{name}: {node['_target_']} is not a pytorch_lightning.Callback")
        makers.append(make)
    return makers
