"""Imported by the server that jobs are forked from, to do once the slow setting up that every job repeats."""

import gc
import importlib
import pkgutil

import numba
import plotly.graph_objects
import torch._dynamo  # noqa: F401
import transformers.models.bert.modeling_bert  # noqa: F401
import wandb  # noqa: F401

import treeshift
from treeshift.experiment import entry
from treeshift.runtime.code import code_digest

for module in pkgutil.walk_packages(treeshift.__path__, "treeshift."):
    if not module.name.endswith("workspace"):  # which needs an extra
        importlib.import_module(module.name)
        code_digest(module.name)
entry.compose("train", [])
numba.njit(lambda: 0)()
plotly.graph_objects.Figure()
gc.freeze()
