"""Save what a recipe returned, score its parser, and write the report."""

from collections.abc import Sequence
from typing import Any

from treeshift.analysis.scores import score
from treeshift.experiment.jobs.trial import Trial
from treeshift.parsing import storage
from treeshift.parsing.dataset import Dataset
from treeshift.parsing.embedders.vector_files import with_vectors
from treeshift.parsing.parser import Parser
from treeshift.recipes import Findings, Outcome
from treeshift.reporting import record
from treeshift.reporting.dashboard import write_report
from treeshift.runtime.cache import Cache
from treeshift.runtime.files import write_text
from treeshift.treebank.sentence import Sentence
from treeshift.treebank.writing import write

SCORES = ("uas", "las", "uas_all", "las_all")
MODEL, REPORT, PREDICTIONS = "model", "report.html", "predictions.conllu"


def save_results(trial: Trial, outcome: Outcome, cache: Cache) -> record.Record:
    """Fill the trial's folder. The report is of the test set, or of dev if there is none."""
    storage.save(outcome.parser, trial.folder / MODEL)
    save_artifacts(trial, outcome)
    metrics: dict[str, Any] = dict(outcome.metrics)
    gold = predicted = None
    for split, gold in trial.target.gold.items():
        predicted = _parse(outcome.parser, gold, cache)
        scores = score(gold, predicted)
        metrics |= {f"{split}/{name}": getattr(scores, name) for name in SCORES}
        if split == "test":
            write(predicted, trial.folder / PREDICTIONS)
    metrics |= trial.source.facts | trial.target.facts
    metrics |= {f"seconds/{stage}": seconds for stage, seconds in cache.seconds.items()}
    metrics |= {f"cost/{stage}": seconds for stage, seconds in cache.cost.items()}
    results = record.describe(
        config=dict(trial.composed),
        metrics=metrics,
        caveats=[*trial.source.caveats, *trial.target.caveats, *outcome.notes],
        curves=dict(outcome.curves),
        source=trial.source.trees[0] if trial.sources.parts else [],
        reshaped=outcome.reordered,
        gold=gold,
        predicted=predicted,
        sections=dict(outcome.sections),
        unused=trial.config.unused,
    )
    write_report([results], trial.folder / REPORT)
    record.save(results, trial.folder)
    return results


def save_artifacts(trial: Trial, findings: Findings) -> None:
    for name, text in findings.artifacts.items():
        write_text(trial.folder / name, text)


def _parse(parser: Parser, sentences: Sequence[Sentence], cache: Cache) -> list[Sentence]:
    """Return what `parser.parse` would, but take the word vectors from the cache."""
    if parser.embedder is None:
        with cache.timed("parse"):
            return parser.parse(sentences)
    text = Dataset.of_text(sentences, parser.vocabulary, tagged=parser.needs_tags)
    dataset = with_vectors(text, parser.embedder, cache).centred_on(parser.mean)
    with cache.timed("parse"):
        return parser.annotate(sentences, dataset)
