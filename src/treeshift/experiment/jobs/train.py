"""The training job: for each target, run the method, then save, score and report its parser."""

import json
import logging
import re
from collections.abc import Collection, Mapping
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

from treeshift.experiment.config.schema import Config, validate
from treeshift.experiment.context import make_context
from treeshift.experiment.jobs import folders
from treeshift.experiment.jobs.curves import CurveLogger
from treeshift.experiment.jobs.results import MODEL, REPORT, SCORES, save_results
from treeshift.experiment.jobs.trial import Trial, plan
from treeshift.reporting import record
from treeshift.reporting.dashboard import write_report
from treeshift.reporting.tracking import Tracker
from treeshift.runtime.digests import digest
from treeshift.runtime.files import write_json, write_text
from treeshift.training import cluster

log = logging.getLogger(__name__)

Metrics = dict[str, Any]
_SPLITS = ("dev", "test")
_FINISHED = ".treeshift-finished"


def train(composed: Mapping[str, Any], folder: Path, typed: Collection[str]) -> Metrics:
    """Run the job in `folder`. One that has finished there, on the same files and code, is not run again.

    `typed` has the keys that the user set.
    """
    config = validate(composed, Config)
    return cluster.lead_or_follow(make_context(config).device, partial(_job, composed, config, folder, typed)) or {}


def _job(composed: Mapping[str, Any], config: Config, folder: Path, typed: Collection[str]) -> Metrics:
    folders.check(folder, composed, typed)
    trials = plan(composed, config, folder)
    # The functions bring in the code: this module's, the method's and the callbacks'.
    code = (train, trials[0].method.recipe, make_context(config).callbacks)
    fingerprint = digest((code, config.recipe, [trial.input_files for trial in trials]))
    if _has_finished(folder, trials, fingerprint):
        log.info("%s has already finished", folder)
        metrics = dict(json.loads((folder / record.METRICS).read_bytes()))
    else:
        for trial in trials:
            folders.check(trial.folder, trial.composed, typed)
            folders.refuse_inputs_among_results(trial.folder, trial.input_files)
            trial.check()
        with folders.claimed(folder, composed, typed):
            (folder / _FINISHED).unlink(missing_ok=True)
            with Tracker(config.logger, folder, dict(composed)) as tracker:
                metrics = _run_trials(trials, folder, tracker, typed)
            write_text(folder / _FINISHED, fingerprint)
    _log_scores(metrics)
    log.info("Report: %s", folder / REPORT)
    return metrics


def _has_finished(folder: Path, trials: list[Trial], fingerprint: str) -> bool:
    marker = folder / _FINISHED
    results = [marker, folder / record.METRICS, folder / REPORT, *(trial.folder / MODEL for trial in trials)]
    return all(map(Path.exists, results)) and marker.read_text(encoding="utf-8") == fingerprint


def _run_trials(trials: list[Trial], folder: Path, tracker: Tracker, typed: Collection[str]) -> Metrics:
    records = {}
    while trials:  # popped, so that each target's data is freed after its turn
        trial = trials.pop(0)
        if trial.prefix:
            log.info("Target %s", trial.config.target.name)
        with folders.claimed(trial.folder, trial.composed, typed) if trial.prefix else nullcontext():
            records[trial.prefix] = _run_trial(trial, tracker)
    if "" in records:
        return records[""].metrics
    metrics = _means({prefix: results.metrics for prefix, results in records.items()})
    write_report(list(records.values()), folder / REPORT)
    write_json(folder / record.METRICS, metrics)
    tracker.summary(metrics)
    return metrics


def _run_trial(trial: Trial, tracker: Tracker) -> record.Record:
    curves = CurveLogger(tracker, trial.prefix)
    context = make_context(trial.config, curves)
    outcome = trial.method.recipe(trial.sources, trial.target_data, trial.config.recipe, context)
    curves.log_the_rest(outcome.curves, context.cache)
    for note in outcome.notes:
        log.warning(note)
    results = save_results(trial, outcome, context.cache)
    tracker.record(results, trial.prefix)
    return results


def _means(by_prefix: Mapping[str, Metrics]) -> Metrics:
    """Return each target's scores and data, the mean of each score that all of them have, and the seconds in all."""
    metrics: Metrics = {}
    for prefix, own in by_prefix.items():
        metrics |= {prefix + key: value for key, value in own.items() if key.partition("/")[0] in (*_SPLITS, "data")}
        metrics |= {key: metrics.get(key, 0) + value for key, value in own.items() if key.startswith("seconds/")}
    for key in (f"{split}/{name}" for split in _SPLITS for name in SCORES):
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
