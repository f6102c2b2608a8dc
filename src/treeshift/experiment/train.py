"""The training job: for each target, run the method, then save, score and report its parser."""

import json
import logging
from collections.abc import Mapping
from dataclasses import asdict, replace
from pathlib import Path
from statistics import fmean
from typing import Any

from treeshift.analysis.scores import score
from treeshift.experiment import cluster
from treeshift.experiment.cache import digest, source_code
from treeshift.experiment.config import Config, validate
from treeshift.experiment.data import Source
from treeshift.experiment.folders import claimed
from treeshift.experiment.hydra_setup import language_node
from treeshift.experiment.run import Run
from treeshift.files import write_json, write_text
from treeshift.hardware import tune_process
from treeshift.parsing import storage
from treeshift.reporting import record
from treeshift.reporting.dashboard import write_report
from treeshift.reporting.tracking import Tracker
from treeshift.treebank.writing import write

log = logging.getLogger(__name__)

Metrics = dict[str, Any]
_SCORES = ("uas", "las", "uas_all", "las_all")


def train(composed: Mapping[str, Any], folder: Path) -> Metrics:
    """Run the job in `folder`. One that has finished there, on the same files and code, is not run again."""
    config = validate(composed)
    tune_process()
    leads = cluster.is_leader()
    tracker = Tracker(config.logger if leads else replace(config.logger, mode="none"), folder, dict(composed))
    runs = plan(composed, config, folder, tracker)
    fingerprint = digest(([_input_files(run) for run, _ in runs], source_code("**/*.py", "**/*.yaml")))
    done = folder / ".finished"
    finished = done.is_file() and done.read_text() == fingerprint and (folder / "metrics.json").is_file()
    if not finished:
        for run, _ in runs:
            run.config.method.check_data(run)
    if not leads:
        for run, _ in [] if finished else runs:
            run.config.method.train(run)
        return {}

    with claimed(folder, composed):
        if finished:
            log.info("%s has already finished", folder)
            return dict(json.loads((folder / "metrics.json").read_text(encoding="utf-8")))
        with tracker:
            records = []
            while runs:  # popped, so that each target's data is freed after its turn
                run, own_config = runs.pop(0)
                records.append(_train_one(run, own_config))
                tracker.record(records[-1], run.prefix)
            metrics = _means(records, config.targets) if config.targets else records[0].metrics
            if config.targets:
                write_report(records, folder / "report.html")
                write_json(folder / "metrics.json", metrics)
                tracker.summary(metrics)
        write_text(done, fingerprint)
    log.info("The report is %s", folder / "report.html")
    return metrics


def plan(
    composed: Mapping[str, Any], config: Config, folder: Path, tracker: Tracker
) -> list[tuple[Run, Mapping[str, Any]]]:
    source = Source(config.source, config.data)
    if not config.targets:
        return [(Run(config, source, folder, tracker), composed)]
    runs: list[tuple[Run, Mapping[str, Any]]] = []
    for code in dict.fromkeys(config.targets):
        own = {**composed, "target": language_node(code), "targets": [], "tuning": config.tuning is not False}
        runs.append((Run(validate(own), source, folder / code, tracker, f"{code}/"), own))
    return runs


def _input_files(run: Run) -> object:
    return run.source.inputs(), run.target.inputs(), run.config.method, run.config.features


def _train_one(run: Run, composed: Mapping[str, Any]) -> record.Record:
    if run.prefix:
        with claimed(run.folder, composed):
            return _results(run, composed)
    return _results(run, composed)


def _results(run: Run, composed: Mapping[str, Any]) -> record.Record:
    parser = run.config.method.train(run)
    storage.save(parser, run.folder / "model")
    gold = predicted = None
    for split, gold in run.target.gold.items():
        predicted = run.parse(parser, gold)
        scores = score(gold, predicted)
        run.metrics |= {f"{split}/{name}": asdict(scores)[name] for name in _SCORES}
        log.info("%s %s: UAS %.2f, LAS %.2f", run.config.target.name, split, scores.uas, scores.las)
        if split == "test":
            write(predicted, run.folder / "predictions.conllu")
    run.metrics |= run.target.facts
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
    write_report([results], run.folder / "report.html")
    record.save(results, run.folder)
    return results


def _means(records: list[record.Record], targets: tuple[str, ...]) -> Metrics:
    """The mean of each score that every target has, the seconds in all, and each target's own scores."""
    every = dict(zip(dict.fromkeys(targets), (results.metrics for results in records), strict=True))
    metrics: Metrics = {}
    for key in (f"{split}/{name}" for split in ("dev", "test") for name in _SCORES):
        scores = {f"{code}/{key}": own[key] for code, own in every.items() if key in own}
        metrics |= scores | ({f"{key}_mean": fmean(scores.values())} if len(scores) == len(every) else {})
    for key in {key for own in every.values() for key in own if key.startswith("seconds/")}:
        metrics[key] = sum(own.get(key, 0) for own in every.values())
    return metrics
