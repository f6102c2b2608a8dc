"""The reordering job: write a treebank in the target's word order."""

import logging
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from treeshift.experiment import cluster
from treeshift.experiment.config.schema import ReorderConfig, validate
from treeshift.experiment.jobs.folders import claimed
from treeshift.experiment.loading import Source
from treeshift.experiment.run import Run
from treeshift.reporting.tracking import Tracker
from treeshift.runtime.errors import InputError
from treeshift.runtime.files import refuse_to_overwrite
from treeshift.treebank.arrays import TreeArrays
from treeshift.treebank.permuting import as_copy, permute, with_comment
from treeshift.treebank.sentence import Sentence
from treeshift.treebank.writing import write

log = logging.getLogger(__name__)


def reorder(composed: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    config = validate(composed, ReorderConfig)
    if config.targets:
        raise InputError("reordering takes one target, not targets")
    if not config.method.reorders:
        raise InputError(f"method={config.method.name} does not reorder a treebank")
    cluster.trainer_keys(config.trainer)  # refuses a device that is not there
    language = config.source.model_copy(update={"train": config.input}) if config.input else config.source
    source, tracker = Source(language, config.data), Tracker(config.logger, folder, dict(composed))
    run = Run(config, source, folder, tracker)
    output = config.output or folder / "reordered.conllu"
    if output.is_dir():
        raise InputError(f"output={output}: this is a folder. Name a file")
    refuse_to_overwrite(output, source.inputs() + run.target.inputs())
    trees = TreeArrays.of_trees(source.all_trees, source.vocabulary)
    source.check_tags(run.target.text)
    with claimed(folder, composed), tracker:
        write(_sentences(source.all_trees, trees, config.method.reshape(run, trees)), output)
        tracker.summary(run.metrics)
    for name, value in run.metrics.items():
        log.info("%s: %s", name, round(value, 3) if isinstance(value, float) else value)
    log.info("Wrote %s", output)
    return run.metrics


def _sentences(sentences: Sequence[Sentence], trees: TreeArrays, reshaped: TreeArrays) -> Iterator[Sentence]:
    orders = np.split(reshaped.origins - trees.starts[reshaped.origins], reshaped.offsets[1:-1])
    copies: Counter[int] = Counter()
    for index, order in zip(reshaped.sources(trees.offsets).tolist(), orders, strict=True):
        sentence = sentences[index]
        if not sentence.sent_id:
            sentence = with_comment(sentence, "sent_id", str(index + 1))
        copies[index] += 1
        permuted = permute(sentence, order.tolist())
        yield permuted if copies[index] == 1 else as_copy(permuted, copies[index])
