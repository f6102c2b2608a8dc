"""A W&B workspace whose panels match the dashboard's."""

from __future__ import annotations

from typing import TYPE_CHECKING

from treeshift.reporting.compare.systems import SHORT_NAMES
from treeshift.reporting.tracking import CONFIG_KEY
from treeshift.runtime.errors import InputError, missing_extra

if TYPE_CHECKING:
    from wandb_workspaces.workspaces import Workspace

# The relations whose side of the head differs most among languages.
_RELATIONS = ("obj", "obl", "nsubj", "nmod", "amod", "acl", "advcl", "case", "aux", "cop", "mark")
_SWEPT = ("ga.population", "ga.generations", "ga.mutation_rate")
_TRAININGS = ("baseline", "parser", "many_orders")


def save(workspace: Workspace) -> str:
    """Send the workspace to the W&B server, and return its address."""
    import wandb

    try:
        return str(workspace.save().url)
    except wandb.Error as error:
        raise InputError(f"W&B did not save the workspace: {error}") from error


def build(entity: str, project: str, target: str | None = None) -> Workspace:
    """Build the workspace without sending it. A job of several targets logs under their codes: name one."""
    try:
        import wandb_workspaces.reports.v2 as panels
        import wandb_workspaces.workspaces as workspaces
    except ModuleNotFoundError:
        raise missing_extra("A W&B workspace", "workspaces") from None
    prefix = f"{target}/" if target else ""
    objective = panels.SummaryMetric("dev/uas_mean" if target else "dev/uas")

    def curve(title: str, name: str, x: str, *ys: str) -> panels.LinePlot:
        return panels.LinePlot(title=title, x=f"{prefix}{name}/{x}", y=[f"{prefix}{name}/{y}" for y in ys])

    def bars(title: str, *keys: str) -> panels.BarPlot:
        return panels.BarPlot(title=title, metrics=[prefix + key for key in keys])

    def scatter(title: str, x: str, y: panels.SummaryMetric) -> panels.ScatterPlot:
        return panels.ScatterPlot(title=title, x=panels.SummaryMetric(prefix + x), y=y)

    grid = [
        panels.ParallelCoordinatesPlotColumn(panels.Config(f"{CONFIG_KEY}.{key}"), SHORT_NAMES[key]) for key in _SWEPT
    ]
    sections = {
        "Scores": [
            bars("Test", "test/uas", "test/las"),
            bars("Dev", "dev/uas", "dev/las"),
            curve("Accuracy by arc distance", "distance", "words_between", "uas"),
            bars("Accuracy by relation", *(f"relation/uas/{relation}" for relation in _RELATIONS)),
        ],
        "Reordering": [
            curve("Fitness", "fitness", "generation", "best", "mean"),
            curve("Grammar search", "grammar", "step", "fitness"),
            bars("Similarity M", "similarity/before", "similarity/after"),
            scatter("Accuracy against similarity", "similarity/after", panels.SummaryMetric(f"{prefix}test/uas")),
            *(bars(f"δ {when}", *(f"delta/{when}/{name}" for name in _RELATIONS)) for when in ("before", "after")),
        ],
        "Sweep": [
            panels.ParallelCoordinatesPlot(columns=[*grid, panels.ParallelCoordinatesPlotColumn(objective)]),
            scatter("Accuracy against cost", "cost/reorder", objective),
        ],
        "Training": [
            curve("Language model", "lm", "epoch", "dev_log_likelihood"),
            *(curve(f"{name}: loss", name, "epoch", "loss") for name in _TRAININGS),
            *(curve(f"{name}: source dev", name, "epoch", "dev_uas", "dev_las") for name in _TRAININGS),
        ],
    }
    return workspaces.Workspace(
        entity=entity,
        project=project,
        name=f"treeshift {target or ''}".strip(),
        sections=[workspaces.Section(name=name, panels=members, is_open=True) for name, members in sections.items()],
    )
