"""The training job: for each target, run the method, then save, score and report its parser."""

import json
import logging
import re
from collections.abc import Mapping
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from treeshift.analysis.scores import score
from treeshift.experiment import cluster
from treeshift.experiment.config.groups import options
from treeshift.experiment.config.hydra_setup import language_node
from treeshift.experiment.config.schema import Config, validate
from treeshift.experiment.jobs import folders
from treeshift.experiment.loading import Source
from treeshift.experiment.run import Run
from treeshift.parsing import storage
from treeshift.reporting import record
from treeshift.reporting.dashboard import write_report
from treeshift.reporting.tracking import Tracker
from treeshift.runtime.cache import digest, source_code
from treeshift.runtime.errors import InputError
from treeshift.runtime.files import write_json, write_text
from treeshift.treebank.writing import write

log = logging.getLogger(__name__)

Metrics = dict[str, Any]
_SCORES = ("uas", "las", "uas_all", "las_all")
_SPLITS = ("dev", "test")
_MODEL, _REPORT, _FINISHED = "model", "report.html", ".treeshift-finished"


class Turn(NamedTuple):
    """One target's part of a job, and its config as plain data."""

    run: Run
    composed: Mapping[str, Any]


def train(composed: Mapping[str, Any], folder: Path) -> Metrics:
    """Run the job in `folder`. One that has finished there, on the same files and code, is not run again."""
    config = validate(composed, Config)
    return cluster.lead_or_follow(config.trainer, partial(_job, composed, config, folder)) or {}


def plan(composed: Mapping[str, Any], config: Config, folder: Path, tracker: Tracker) -> list[Turn]:
    source = Source(config.source, config.data)
    if not config.targets:
        return [Turn(Run(config, source, folder, tracker), composed)]
    if config.target.name not in options("language") or composed["target"] != language_node(config.target.name):
        raise InputError("targets=[…] replaces target, so its keys would be ignored. Give one or the other")
    turns = []
    for code in dict.fromkeys(config.targets):
        own = {**composed, "target": language_node(code), "targets": [], "tuning": config.tuning is not False}
        turns.append(Turn(Run(validate(own, Config), source, folder / code, tracker, f"{code}/"), own))
    return turns


def _job(composed: Mapping[str, Any], config: Config, folder: Path) -> Metrics:
    tracker = Tracker(config.logger, folder, dict(composed))
    folders.check(folder, composed)
    turns = plan(composed, config, folder, tracker)
    fingerprint = digest(([_inputs(turn.run) for turn in turns], source_code("**/*.py", "**/*.yaml")))
    if _has_finished(folder, turns, fingerprint):
        log.info("%s has already finished", folder)
        metrics = dict(json.loads((folder / record.METRICS).read_bytes()))
    else:
        for turn in turns:
            _check(*turn)
        with folders.claimed(folder, composed):
            (folder / _FINISHED).unlink(missing_ok=True)
            with tracker:
                metrics = _take_turns(turns, folder, tracker)
            write_text(folder / _FINISHED, fingerprint)
    _log_scores(metrics)
    log.info("Report: %s", folder / _REPORT)
    return metrics


def _inputs(run: Run) -> object:
    return run.source.inputs(), run.target.inputs(), run.config.method, run.config.features, run.config.features.files


def _has_finished(folder: Path, turns: list[Turn], fingerprint: str) -> bool:
    marker = folder / _FINISHED
    results = [marker, folder / record.METRICS, folder / _REPORT, *(turn.run.folder / _MODEL for turn in turns)]
    return all(map(Path.exists, results)) and marker.read_text(encoding="utf-8") == fingerprint


def _check(run: Run, composed: Mapping[str, Any]) -> None:
    """Refuse a bad folder, file or encoder before any target is trained."""
    folders.check(run.folder, composed)
    run.config.method.check_data(run)
    _ = run.corpora.inputs  # reading them is the check


def _take_turns(turns: list[Turn], folder: Path, tracker: Tracker) -> Metrics:
    records = {}
    while turns:  # popped, so that each target's data is freed after its turn
        run, composed = turns.pop(0)
        if run.prefix:
            log.info("Target %s", run.config.target.name)
        with folders.claimed(run.folder, composed) if run.prefix else nullcontext():
            records[run.prefix] = _results(run, composed)
        tracker.record(records[run.prefix], run.prefix)
    if "" in records:
        return records[""].metrics
    metrics = _means({prefix: results.metrics for prefix, results in records.items()})
    write_report(list(records.values()), folder / _REPORT)
    write_json(folder / record.METRICS, metrics)
    tracker.summary(metrics)
    return metrics


def _results(run: Run, composed: Mapping[str, Any]) -> record.Record:
    parser = run.config.method.train(run)
    storage.save(parser, run.folder / _MODEL)
    gold = predicted = None
    for split, gold in run.target.gold.items():
        predicted = run.parse(parser, gold)
        scores = score(gold, predicted)
        run.metrics |= {f"{split}/{name}": getattr(scores, name) for name in _SCORES}
        if split == "test":  # the last, and the one that the report is of
            write(predicted, run.folder / "predictions.conllu")
    run.metrics |= run.source.facts | run.target.facts
    run.metrics |= {f"seconds/{stage}": seconds for stage, seconds in run.cache.seconds.items()}
    run.metrics |= {f"cost/{stage}": seconds for stage, seconds in run.cache.cost.items()}
    results = record.describe(
        config=dict(composed),
        metrics=run.metrics,
        caveats=run.source.caveats + run.target.caveats,
        curves=run.curves,
        source=run.source.trees[0] if run.source.was_read else [],
        reshaped=run.reshaped,
        gold=gold,
        predicted=predicted,
        sections=run.sections,
    )
    write_report([results], run.folder / _REPORT)
    record.save(results, run.folder)
    return results


def _means(by_prefix: Mapping[str, Metrics]) -> Metrics:
    """Each target's scores and data, the mean of each score that all of them have, and the seconds in all."""
    metrics: Metrics = {}
    for prefix, own in by_prefix.items():
        metrics |= {prefix + key: value for key, value in own.items() if key.partition("/")[0] in (*_SPLITS, "data")}
        metrics |= {key: metrics.get(key, 0) + value for key, value in own.items() if key.startswith("seconds/")}
    for key in (f"{split}/{name}" for split in _SPLITS for name in _SCORES):
        if all(key in own for own in by_prefix.values()):
            metrics[f"{key}_mean"] = fmean(own[key] for own in by_prefix.values())
    return metrics


def _log_scores(metrics: Metrics) -> None:
    rows = [(match, key) for key in metrics if (match := re.fullmatch(r"(.*(?:dev|test))/uas(_mean)?", key))]
    for match, key in rows:
        name = f"{'mean ' if match[2] else ''}{match[1].replace('/', ' ')}"
        log.info("%s: UAS %.2f, LAS %.2f", name, metrics[key], metrics[key.replace("/uas", "/las")])
    if not rows:
        log.info("The target has no gold trees, so the model was not scored")
