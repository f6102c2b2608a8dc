"""Give the target's text projected trees, from its English translation."""

from dataclasses import replace
from pathlib import Path

from treeshift.parsing.features.pretrained import FrozenEncoder
from treeshift.parsing.parser import Parser
from treeshift.projection.config import ProjectionConfig
from treeshift.projection.filtering import ProjectedTreebank, project_treebank
from treeshift.projection.inputs import ParallelText, SentenceFile
from treeshift.projection.rules.packs import bundled
from treeshift.recipes import TargetData
from treeshift.recipes.pooling.encoders import WeighingConfig, weigh_encoders
from treeshift.runtime.cache import Cache
from treeshift.runtime.errors import InputError
from treeshift.text.word_list import WordList
from treeshift.treebank.batching import thinned_to


def check_in_step(english: Path, target: TargetData) -> None:
    """Refuse a translation that does not match the text line for line. No parser is needed for that."""
    ParallelText(english=SentenceFile(english), translations=target.parallel).check_in_step()


def project_english(
    english: Path, target: TargetData, base: Parser, parser: Parser, min_coverage: float, cache: Cache
) -> ProjectedTreebank:
    """Parse the English with the `base`, and align it by the encoder that weighs most in the target's `parser`."""
    assert parser.reader
    if not parser.reader.views:
        raise InputError("method.english needs an encoder to align the two sides, but features.models is empty")
    aligner = max(parser.reader.views, key=lambda view: view.weight).embedder
    assert isinstance(aligner, FrozenEncoder)
    sample = thinned_to(list(filter(len, SentenceFile(english, raw=True))), 5000)
    # English is known to every encoder, so the best one alone will do.
    weighing = weigh_encoders(base, sample, WordList(), base.vocabulary, WeighingConfig(min_weight=1), cache)
    text = ParallelText(
        english=SentenceFile(english),
        translations=target.parallel,
        english_model=replace(weighing.parser, rules=True),
        encoder=aligner.checkpoint.model,
        device=parser.device.type,
    )
    return project_treebank(text, bundled().get(target.name), ProjectionConfig(), min_coverage, cache)
