"""Save what a recipe returned, score its parser, and write the report."""

from pathlib import Path
from typing import Any

from treeshift.analysis.scores import evaluate
from treeshift.experiment.jobs import folders
from treeshift.experiment.jobs.drafting import draft_text, parse_resumably
from treeshift.experiment.jobs.folders import CARD, LEARNT, MODEL, PARSED, PREDICTIONS, REPORT
from treeshift.experiment.jobs.trial import Trial
from treeshift.parsing import storage
from treeshift.parsing.parser import Parser
from treeshift.recipes import Findings, Outcome
from treeshift.reporting import record
from treeshift.reporting.card import model_card
from treeshift.reporting.dashboard import write_report
from treeshift.runtime.cache import Cache
from treeshift.runtime.digests import digest
from treeshift.runtime.files import write_text
from treeshift.text.metadata import with_metadata
from treeshift.treebank.sentence import BLANK
from treeshift.treebank.writing import write

SCORES = ("uas", "las", "uas_all", "las_all")


def save_results(trial: Trial, outcome: Outcome, cache: Cache) -> record.Record:
    """Fill the trial's folder. The report is of the test set, or of dev if there is none."""
    parser, metrics = outcome.parser, dict[str, Any](outcome.metrics)
    predictions = {}
    for split, gold in trial.gold.items():
        sentences = trial.target.as_given(gold, with_tags=parser.reads_tags)
        predictions[split] = list(parse_resumably(parser, sentences, cache))
        evaluation = evaluate(gold, predictions[split])
        metrics |= {f"{split}/{name}": getattr(evaluation.scores, name) for name in SCORES}
        if any(BLANK in sentence.upos for sentence in sentences):
            metrics[f"{split}/upos"] = evaluation.upos.f1
        if parser.splitter:
            metrics |= {f"{split}/words": evaluation.words.f1, f"{split}/sentences": evaluation.sentences.f1}
    drafts = draft_text(trial, parser, cache) if trial.config.recipe.reads_annotation else None

    folders.keep_edits(trial.folder)  # those that were made while the run was going on
    storage.save(parser, trial.folder / MODEL)
    save_artifacts(trial, outcome)
    if "test" in predictions:
        write(with_metadata(predictions["test"]), trial.folder / PREDICTIONS)
    if drafts:
        write(drafts.sentences, trial.folder / PARSED)
        write(trial.target.corrected, trial.folder / LEARNT)
        metrics |= {"data/corrected": len(trial.target.corrected), "data/unchecked": trial.target.skipped_drafts}
    reported = next(reversed(predictions), "")
    metrics["data/source_stand_in"] = trial.sources.departs_from_paper
    metrics |= trial.target.facts(trial.gold.get("test", []))
    metrics |= {f"seconds/{stage}": seconds for stage, seconds in cache.seconds.items()}
    metrics |= {f"cost/{stage}": seconds for stage, seconds in cache.cost.items()}
    results = record.describe(
        config=trial.request.composed,
        metrics=metrics,
        caveats=[*trial.sources.caveats, *trial.target.caveats, *outcome.notes],
        curves=dict(outcome.curves),
        source=trial.sources.train,
        reshaped=outcome.reordered,
        gold=trial.gold.get(reported),
        predicted=predictions.get(reported),
        sections=dict(outcome.sections),
        trained_on=_training_data(trial, parser),
        unused=trial.config.unused,
        drafts=drafts.with_confidence if drafts else (),
    )
    write_text(trial.folder / MODEL / CARD, model_card(results, trial.sources.credits))
    write_report([results], trial.folder / REPORT)
    record.save(results, trial.folder)
    return results


def save_artifacts(trial: Trial, findings: Findings) -> None:
    for name, text in findings.artifacts.items():
        write_text(trial.folder / name, text)


def _training_data(trial: Trial, parser: Parser) -> record.TrainingData:
    """Describe what the method learnt from, so that a report compares only like with like."""
    sources, target, text = trial.sources, trial.target_data, trial.target_data.text
    trees, words = sources.size or (len(sources.train), sum(map(len, sources.train)))
    annotation = (
        [target.word_list.entries, record.trees_digest(target.corrected)]
        if target.word_list or target.corrected
        else []
    )
    files = [path for path in vars(trial.config.recipe).values() if isinstance(path, Path) and path.is_file()]
    return record.TrainingData(
        source_digest=record.trees_digest(sources.train) if sources.train else "",
        text_digest=record.trees_digest(text) if text else "",
        inputs_digest=digest([*files, *annotation])[:12] if files or annotation else "",
        treebanks=sources.treebanks,
        source_trees=trees,
        source_words=words,
        text_sentences=len(text),
        text_words=sum(map(len, text)),
        listed_words=len(target.word_list),
        corrected_trees=len(target.corrected),
        tagged=trial.target.is_tagged and parser.reads_tags,
        raw=bool(trial.target.splitter),
        zero_shot=sources.zero_shot and not target.corrected,
    )
