"""One W&B run a job."""

from __future__ import annotations

import logging
import os
import uuid
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self

from treeshift.analysis.accuracy import ROOT
from treeshift.reporting import run_charts
from treeshift.reporting.record import Record, flatten
from treeshift.runtime.errors import InputError
from treeshift.runtime.files import write_text

if TYPE_CHECKING:
    from wandb import Run

log = logging.getLogger(__name__)

CONFIG_KEY = "resolved"  # a sweep over a group, such as `encoder`, would overwrite and lock a top-level key

# W&B would otherwise keep the console's text and the code. An error message can quote a treebank.
_PRIVATE: dict[str, Any] = {"console": "off", "save_code": False, "disable_code": True, "disable_git": True}
# Its system monitor may also ask a cloud's metadata service about the machine.
_OFFLINE: dict[str, Any] = {
    "silent": True,
    "x_disable_meta": True,
    "x_disable_stats": True,
    "x_disable_machine_info": True,
    "x_save_requirements": False,
}


@dataclass(frozen=True, kw_only=True)
class Logging:
    """The `logger` config group."""

    mode: Literal["offline", "online", "none"] = "offline"
    project: str = "treeshift"
    entity: str | None = None
    group: str | None = None  # by default the method, the target and the parser
    text: bool = False  # also log the example trees, which quote the treebanks


class Tracker:
    """A context manager that logs a job to W&B. Pickled into another process, it logs to the same run."""

    def __init__(self, settings: Logging, folder: Path, config: dict[str, Any]) -> None:
        self.settings, self.folder, self.config = settings, folder, config
        self._run: Run | None = None
        self._curves: set[str] = set()

    def __enter__(self) -> Self:
        if self.settings.mode != "none":
            arguments = self.arguments()
            if arguments["mode"] != "online":
                os.environ["WANDB_ERROR_REPORTING"] = "false"  # W&B has no setting for it
            self._run = self._start(arguments)
            write_text(self._id_file, self._run.id)
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        if self._run:
            import wandb

            run, self._run = self._run, None
            try:
                run.finish(exit_code=int(error_type is not None))
            except wandb.Error as error:  # the job's own results are safe, and so is its own error
                log.warning("W&B did not finish the upload: %s. Try: wandb sync %s", error, Path(run.dir).parent)

    def arguments(self) -> dict[str, Any]:
        """Return the arguments of `wandb.init`.

        An agent means online. `WANDB_MODE` can hold back an online run, but cannot start one.
        """
        agent = "WANDB_SWEEP_ID" in os.environ
        mode = os.environ.get("WANDB_MODE", "online") if agent or self.settings.mode == "online" else "offline"
        config = dict(flatten(self.config))
        method = config.get("label") or config.get("method.name")
        targets = config.get("targets") or [config.get("target.name")]
        parser = f"{config.get('encoder.name')}-{config.get('decoder.name')}"
        name = f"{method}/{'+'.join(map(str, targets))}/{parser}"
        place = {} if agent else {"project": self.settings.project, "entity": self.settings.entity}
        return place | {
            "mode": mode,
            "dir": self.folder,
            "id": (agent and os.environ.get("WANDB_RUN_ID")) or self._earlier_id() or _new_id(),
            "resume": "allow",
            "reinit": "create_new",
            "name": name,
            "group": (self.settings.group or name)[:128],
            "job_type": "train",
            "tags": [str(tag)[:64] for tag in dict.fromkeys([config.get("method.name"), method, *targets, parser])],
            "config": {CONFIG_KEY: self.config},
            "settings": _PRIVATE | ({} if mode == "online" else _OFFLINE),
        }

    def point(self, curve: str, point: Mapping[str, float]) -> None:
        """Log a point of a curve. Its first key is the curve's x axis."""
        if not self._run:
            return
        if curve not in self._curves:
            self._curves.add(curve)
            axis, *names = point
            for name in names:
                self._run.define_metric(f"{curve}/{name}", step_metric=f"{curve}/{axis}")
        self._run.log({f"{curve}/{name}": value for name, value in point.items()})

    def record(self, record: Record, prefix: str = "") -> None:
        """Log a finished run's scores and analyses. Its curves go through `point`."""
        if not self._run:
            return
        values = dict(record.metrics)
        for when in ("before", "after"):
            values |= {f"delta/{when}/{relation}": delta for relation, delta in record.delta(when).items()}
        for relation, tally in record.relations.items():
            values |= {f"relation/uas/{relation}": tally.uas, f"relation/las/{relation}": tally.las}
        for distance, tally in record.distances.items():
            if distance != ROOT:  # it has no place on the axis, and is among the relations
                between = int(distance.removesuffix("+"))
                self.point(f"{prefix}distance", {"words_between": between, "uas": tally.uas, "las": tally.las})
        if self.settings.text:
            import wandb

            pictures = (picture for block in run_charts.examples(record) for picture in block.pictures)
            values["examples"] = wandb.Html("<br>".join(pictures), data_is_not_path=True)
        self.summary({prefix + key: value for key, value in values.items()})

    def summary(self, metrics: Mapping[str, Any]) -> None:
        """Log final metrics. They are logged as a step, since a sweep reads its objective from the history."""
        if self._run:
            self._run.log(dict(metrics))

    @property
    def _id_file(self) -> Path:
        return self.folder / "wandb" / "run_id.txt"

    def _earlier_id(self) -> str | None:
        """Return the id kept in the folder, so that a killed job goes on in the same run."""
        return self._id_file.read_text(encoding="utf-8") if self._id_file.exists() else None

    def _start(self, arguments: dict[str, Any]) -> Run:
        import wandb

        try:
            return wandb.init(**arguments)
        except wandb.Error as error:
            # W&B refuses the id of a deleted run for good, and may report that only as a timeout.
            refused = isinstance(error, wandb.errors.CommError) and not isinstance(
                error, wandb.errors.AuthenticationError
            )
            if refused and arguments["id"] == self._earlier_id() and "WANDB_SWEEP_ID" not in os.environ:
                log.warning("W&B did not resume the run %s, which may be deleted. Starting a new one", arguments["id"])
                return self._start(arguments | {"id": _new_id()})
            advice = "Check `wandb login` and the network, or set logger=offline or logger=none"
            raise InputError(f"W&B did not start: {str(error).rstrip('.')}. {advice}") from error


def _new_id() -> str:
    return uuid.uuid4().hex[:12]
