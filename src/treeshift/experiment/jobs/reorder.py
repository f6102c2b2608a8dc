"""The reordering job: write a treebank in the target's word order."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from treeshift.experiment.config.request import Request
from treeshift.experiment.config.schema import ReorderConfig, validate
from treeshift.experiment.config.unread import refuse_unread
from treeshift.experiment.context import make_context
from treeshift.experiment.jobs import folders
from treeshift.experiment.jobs.curves import CurveLogger
from treeshift.experiment.jobs.results import save_artifacts
from treeshift.experiment.jobs.tagging import with_predicted_tags
from treeshift.experiment.jobs.trial import Trial, source_of
from treeshift.reporting.tracking import Tracker
from treeshift.runtime.errors import InputError
from treeshift.runtime.files import refuse_to_overwrite
from treeshift.treebank.arrays import TreeArrays
from treeshift.treebank.permuting import as_copy, permute, with_comment
from treeshift.treebank.sentence import Sentence
from treeshift.treebank.writing import write

log = logging.getLogger(__name__)


def reorder(request: Request, folder: Path) -> dict[str, Any]:
    config = validate(request.composed, ReorderConfig)
    if config.targets:
        raise InputError("reordering takes one target, not targets")
    language = config.source.model_copy(update={"train": config.input}) if config.input else config.source
    trial = Trial(config, request, source_of(language, config), folder)
    if not trial.method.reordering:
        raise InputError(f"method={config.method['name']} does not reorder a treebank")
    refuse_unread(request, config)
    tracker = Tracker(config.logger, folder, request.composed)
    curves = CurveLogger(tracker)
    context = make_context(config, curves)
    output = config.output or folder / "reordered.conllu"
    if output.is_dir():
        raise InputError(f"output={output}: this is a folder. Name a file")
    refuse_to_overwrite(output, trial.input_files)
    folders.refuse_inputs_among_results(folder, trial.input_files)
    sources = trial.source.for_reordering()
    sources.check_tags(trial.target.text)
    with folders.claimed(folder, request), tracker:
        folders.start_afresh(folder)
        target, _ = with_predicted_tags(trial, sources.mixture, context)
        reordering = trial.method.reordering(sources.mixture, target, config.recipe, context)
        write(_sentences(sources.train, sources.mixture.trees, reordering.sources.trees), output)
        save_artifacts(trial, reordering)
        curves.log_the_rest(reordering.curves, context.cache)
        tracker.summary(reordering.metrics)
        folders.mark_finished(folder, None)
    for name, value in reordering.metrics.items():
        log.info("%s: %s", name, round(value, 3))
    log.info("Wrote %s", output)
    return dict(reordering.metrics)


def _sentences(sentences: Sequence[Sentence], trees: TreeArrays, reshaped: TreeArrays) -> Iterator[Sentence]:
    """Yield the sentences in the orders of `reshaped`. A further order of a sentence gets an id of its own."""
    orders = np.split(reshaped.origins - trees.starts[reshaped.origins], reshaped.offsets[1:-1])
    copies: Counter[int] = Counter()
    for index, order in zip(reshaped.sources(trees.offsets).tolist(), orders, strict=True):
        sentence = sentences[index]
        if not sentence.sent_id:
            sentence = with_comment(sentence, "sent_id", str(index + 1))
        copies[index] += 1
        permuted = permute(sentence, order.tolist())
        yield permuted if copies[index] == 1 else as_copy(permuted, copies[index])
