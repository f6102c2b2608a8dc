"""The training job: for each target, run the method, then save, score and report its parser."""

import json
import logging
import re
from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

from treeshift.experiment.config.request import Request
from treeshift.experiment.config.schema import Config, validate
from treeshift.experiment.context import make_context
from treeshift.experiment.jobs import folders
from treeshift.experiment.jobs.curves import CurveLogger
from treeshift.experiment.jobs.folders import REPORT
from treeshift.experiment.jobs.results import SCORES, save_results
from treeshift.experiment.jobs.tagging import with_predicted_tags
from treeshift.experiment.jobs.trial import Trial, plan
from treeshift.reporting import record
from treeshift.reporting.dashboard import write_report
from treeshift.reporting.tracking import Tracker
from treeshift.runtime.digests import digest
from treeshift.runtime.files import write_json
from treeshift.training import cluster

log = logging.getLogger(__name__)

Metrics = dict[str, Any]
_SPLITS = ("dev", "test")


def train(request: Request, folder: Path) -> Metrics:
    """Run the job in `folder`. One that has finished there, on the same files and code, is not run again."""
    config = validate(request.composed, Config)
    return cluster.lead_or_follow(make_context(config).device, partial(_job, request, config, folder)) or {}


def _job(request: Request, config: Config, folder: Path) -> Metrics:
    folders.check(folder, request)
    trials = plan(request, config, folder)
    subfolders = [trial.folder for trial in trials]
    # The functions bring in the code: this module's, the method's and the callbacks'.
    code = (train, trials[0].method.recipe, make_context(config).callbacks)
    fingerprint = digest((code, [(trial.config.recipe, trial.input_files) for trial in trials]))
    if folders.has_finished(folder, fingerprint):
        log.info("%s has already finished", folder)
        metrics = dict(json.loads((folder / record.METRICS).read_bytes()))
    else:
        for trial in trials:
            folders.check(trial.folder, trial.request)
            folders.refuse_inputs_among_results(trial.folder, trial.input_files, trial.config.target.corrected)
            trial.check()
        with folders.claimed(folder, request):
            folders.start_afresh(folder, subfolders)
            with Tracker(config.logger, folder, request.composed) as tracker:
                metrics = _run_trials(trials, folder, tracker)
            folders.mark_finished(folder, fingerprint, subfolders)
    _log_scores(metrics)
    log.info("Report: %s", folder / REPORT)
    return metrics


def _run_trials(trials: list[Trial], folder: Path, tracker: Tracker) -> Metrics:
    records = {}
    while trials:  # popped, so that each target's data is freed after its turn
        trial = trials.pop(0)
        if trial.prefix:
            log.info("Target %s", trial.config.target.name)
        with folders.claimed(trial.folder, trial.request) if trial.prefix else nullcontext():
            records[trial.prefix] = _run_trial(trial, tracker)
    if "" in records:
        return records[""].metrics
    metrics = _means({prefix: results.metrics for prefix, results in records.items()})
    write_report(list(records.values()), folder / REPORT)
    write_json(folder / record.METRICS, metrics)
    tracker.summary(metrics)
    return metrics


def _run_trial(trial: Trial, tracker: Tracker) -> record.Record:
    for caveat in trial.sources.caveats:
        if caveat not in trial.source.caveats:  # which were logged as the files were found
            log.warning(caveat)
    curves = CurveLogger(tracker, trial.prefix)
    context = make_context(trial.config, curves)
    target, tagger = with_predicted_tags(trial, trial.sources.mixture, context)
    outcome = trial.method.recipe(trial.sources.mixture, target, trial.config.recipe, context)
    parser = replace(outcome.parser, rules=trial.config.ud_rules, tagger=tagger, splitter=trial.target.splitter)
    curves.log_the_rest(outcome.curves, context.cache)
    for note in outcome.notes:
        log.warning(note)
    results = save_results(trial, replace(outcome, parser=parser), context.cache)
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
