"""Read a pool of treebanks, or what a base holds of one."""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from pathlib import Path

from treeshift.experiment.config.schema import Pool
from treeshift.experiment.loading.source import SourceTrees
from treeshift.parsing.dataset import Dataset
from treeshift.recipes.pooling.base import Base
from treeshift.runtime.errors import InputError
from treeshift.training.mixture import Mixture, Part
from treeshift.treebank.arrays import Vocabulary
from treeshift.treebank.overlap import fingerprints
from treeshift.treebank.pool import Credit, PoolEntry, first_words, pool_entries, pool_root
from treeshift.treebank.reading import read_trees
from treeshift.treebank.schemes import check_same_scheme
from treeshift.treebank.sentence import Sentence


class PoolSource:
    """The treebanks that `source=pool` chooses. They are read once, whatever the number of targets."""

    caveats: Sequence[str] = ()

    def __init__(self, config: Pool, targets: Sequence[str]) -> None:
        if config.train or config.dev or config.treebanks:
            raise InputError("source=pool has no train, dev or treebanks. Add your own trees with source.extra=[FILE]")
        self.config = config
        self.root = config.root or pool_root()
        self.entries = _chosen(config, targets)
        self.credits = [Credit(entry.language, entry.treebank, entry.licence) for entry in self.entries]
        # A file of a UD release is named after its language, as in fo_oft-ud-test.conllu.
        self.credits += [Credit(file.name.partition(".")[0].partition("_")[0], file.name) for file in config.extra]
        if not self.credits:
            raise InputError("source=pool has no treebank left. Check source.languages and source.exclude")
        self.weights = _weights(self.credits, config.weights)

    def inputs(self) -> list[Path]:
        return [*filter(None, (entry.find(self.root) for entry in self.entries)), *self.config.extra]

    def for_training(self, target: str, scored: Sequence[Sentence]) -> SourceTrees:
        """The pool stays whole, so that what is trained on it serves every target. It is the score that gives way."""
        return _source_trees(self._treebanks, self.credits, self.weights, target, self._fingerprints if scored else ())

    def for_reordering(self) -> SourceTrees:
        return self.for_training("", ())

    @cached_property
    def _treebanks(self) -> list[list[Sentence]]:
        files = [entry.file(self.root) for entry in self.entries]
        treebanks = [list(first_words(read_trees(file))) for file in files] + list(map(read_trees, self.config.extra))
        for own in treebanks[len(files) :]:
            check_same_scheme(treebanks[0], own)
        return treebanks

    @cached_property
    def _fingerprints(self) -> set[str]:
        return fingerprints(sentence for treebank in self._treebanks for sentence in treebank)


def trees_of_base(base: Base, target: str) -> SourceTrees:
    return _source_trees(base.treebanks, base.credits, base.weights, target, base.fingerprints, base.size)


def _source_trees(
    treebanks: Sequence[Sequence[Sentence]],
    credits: Sequence[Credit],
    weights: Sequence[float],
    target: str,
    seen: Collection[str],
    size: tuple[int, int] | None = None,
) -> SourceTrees:
    train = [tree for treebank in treebanks for tree in treebank]
    vocabulary = Vocabulary.of(train)
    parts = [
        Part(Dataset.of_trees(trees, vocabulary), weight, credit=credit)
        for trees, credit, weight in zip(treebanks, credits, weights, strict=True)
    ]
    own = " and ".join(credit.treebank for credit in credits if credit.language == target)
    caveat = f"The pool has {own}, so the parser is not zero-shot. 'source.exclude=[{target}]' leaves it out."
    names = tuple(credit.treebank for credit in credits)
    return SourceTrees(Mixture(tuple(parts)), train, names, [caveat] if own else [], False, not own, seen, size)


def _chosen(config: Pool, targets: Sequence[str]) -> list[PoolEntry]:
    """Refuse a name that the pool lacks, which is a slip. But a target may always be excluded."""
    known = {name for entry in pool_entries() for name in (entry.language, entry.treebank)}
    for key, names in (("languages", config.languages or ()), ("exclude", sorted({*config.exclude} - {*targets}))):
        if unknown := [name for name in names if name not in known]:
            codes = " ".join(sorted({entry.language for entry in pool_entries()}))
            raise InputError(f"source.{key}: '{unknown[0]}' is not in the pool, which has {codes}")
    wanted = known if config.languages is None else set(config.languages)
    return [
        entry
        for entry in pool_entries()
        if wanted & {entry.language, entry.treebank}
        and not {entry.language, entry.treebank} & set(config.exclude)
        and (entry.commercial or not config.commercial)
    ]


def _weights(credits: Sequence[Credit], weights: Mapping[str, float]) -> list[float]:
    if unknown := weights.keys() - {name for credit in credits for name in (credit.language, credit.treebank)}:
        raise InputError(f"source.weights.{min(unknown)}: no treebank that is used has this language or name")
    return [weights.get(credit.treebank, weights.get(credit.language, 1.0)) for credit in credits]
