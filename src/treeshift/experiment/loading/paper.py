"""Tell whether some trees are the ones that the CURSOR paper used."""

import functools
from collections.abc import Sequence
from pathlib import Path

import yaml

from treeshift.experiment.loading.files import LanguageFiles
from treeshift.reporting.record import trees_digest
from treeshift.treebank.releases import PAPER_RELEASE, release_of, treebank_folder
from treeshift.treebank.sentence import Sentence


def is_the_papers(language: LanguageFiles, split: str, trees: Sequence[Sentence]) -> bool:
    """Decide by the trees' digest. For the few splits that have none on record, the folders must name the release."""
    if known := _digests().get(split, {}).get(language.language.name):
        return bool(trees_digest(trees) == known)
    if getattr(language.language, split) or not language.treebanks or language.treebanks != language.papers_treebanks:
        return False
    return all(release_of(treebank_folder(language.root, name)) == PAPER_RELEASE for name in language.treebanks)


@functools.cache
def _digests() -> dict[str, dict[str, str]]:
    return dict(yaml.safe_load(Path(__file__).with_suffix(".yaml").read_bytes()))
