"""Save what a recipe returned, score its parser, and write the report."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from treeshift.analysis.scores import score
from treeshift.experiment.jobs.folders import MODEL, PREDICTIONS, REPORT
from treeshift.experiment.jobs.trial import Trial
from treeshift.experiment.loading.target import without_tree
from treeshift.parsing import storage
from treeshift.parsing.dataset import Dataset
from treeshift.parsing.embedders.vector_files import with_vectors
from treeshift.parsing.parser import Parser
from treeshift.recipes import Findings, Outcome
from treeshift.reporting import record
from treeshift.reporting.dashboard import write_report
from treeshift.runtime.cache import Cache
from treeshift.runtime.digests import digest
from treeshift.runtime.files import write_text
from treeshift.text.metadata import with_metadata
from treeshift.treebank.sentence import Sentence
from treeshift.treebank.writing import write

SCORES = ("uas", "las", "uas_all", "las_all")


def save_results(trial: Trial, outcome: Outcome, cache: Cache) -> record.Record:
    """Fill the trial's folder. The report is of the test set, or of dev if there is none."""
    parser = replace(outcome.parser, rules=trial.config.ud_rules)
    storage.save(parser, trial.folder / MODEL)
    save_artifacts(trial, outcome)
    metrics: dict[str, Any] = dict(outcome.metrics)
    gold = predicted = None
    for split, gold in trial.target.gold.items():
        predicted = _parse(parser, list(map(without_tree, gold)), cache)
        scores = score(gold, predicted)
        metrics |= {f"{split}/{name}": getattr(scores, name) for name in SCORES}
        if split == "test":
            write(with_metadata(predicted), trial.folder / PREDICTIONS)
    metrics["data/source_stand_in"] = trial.sources.departs_from_paper
    metrics |= trial.target.facts(trial.target.gold.get("test", []))
    metrics |= {f"seconds/{stage}": seconds for stage, seconds in cache.seconds.items()}
    metrics |= {f"cost/{stage}": seconds for stage, seconds in cache.cost.items()}
    results = record.describe(
        config=trial.request.composed,
        metrics=metrics,
        caveats=[*trial.sources.caveats, *trial.target.caveats, *outcome.notes],
        curves=dict(outcome.curves),
        source=trial.sources.train,
        reshaped=outcome.reordered,
        gold=gold,
        predicted=predicted,
        sections=dict(outcome.sections),
        trained_on=_training_data(trial),
        unused=trial.config.unused,
    )
    write_report([results], trial.folder / REPORT)
    record.save(results, trial.folder)
    return results


def save_artifacts(trial: Trial, findings: Findings) -> None:
    for name, text in findings.artifacts.items():
        write_text(trial.folder / name, text)


def _training_data(trial: Trial) -> record.TrainingData:
    """Describe what the method learnt from, so that a report compares only like with like."""
    sources, text = trial.sources, trial.target_data.text
    files = [path for path in vars(trial.config.recipe).values() if isinstance(path, Path) and path.is_file()]
    return record.TrainingData(
        source_digest=record.trees_digest(sources.train) if sources.train else "",
        text_digest=record.trees_digest(text) if text else "",
        inputs_digest=digest(files)[:12] if files else "",
        treebanks=sources.treebanks,
        source_trees=len(sources.train),
        source_words=sum(map(len, sources.train)),
        text_sentences=len(text),
        text_words=sum(map(len, text)),
        zero_shot=sources.zero_shot,
    )


def _parse(parser: Parser, sentences: Sequence[Sentence], cache: Cache) -> list[Sentence]:
    """Return what `parser.parse` would, but take the word vectors from the cache."""
    if parser.embedder is None:
        with cache.timed("parse"):
            return parser.parse(sentences)
    text = Dataset.of_text(sentences, parser.vocabulary, tagged=parser.needs_tags)
    dataset = with_vectors(text, parser.embedder, cache).centred_on(parser.mean)
    with cache.timed("parse"):
        return parser.annotate(sentences, dataset)
