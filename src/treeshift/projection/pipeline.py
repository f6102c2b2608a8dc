"""English tree → E′ → links → projected tree, a batch at a time."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from treeshift.projection.alignment.aligners import Aligner
from treeshift.projection.alignment.placeholders import link_placeholders
from treeshift.projection.config import DEFAULTS, ProjectionConfig
from treeshift.projection.pairs import Links, Pair, batched
from treeshift.projection.porting.drafting import draft_pack
from treeshift.projection.rules.packs import EMPTY_PACK, Pack
from treeshift.projection.rules.pseudo_english import PseudoEnglish
from treeshift.projection.rules.rewriting import rewrite
from treeshift.projection.rules.words import look_up
from treeshift.projection.transfer.trees import project_tree
from treeshift.treebank.sentence import Sentence, comment_pair


@dataclass(frozen=True, slots=True)
class Projection:
    """The result for one pair. Where either side of the pair is empty, `tree` has no words."""

    english: Sentence
    pseudo: PseudoEnglish
    links: Links  # from E′
    tree: Sentence
    coverage: float  # the share of content words, on the side that has more, whose arc was carried over and kept

    @property
    def english_links(self) -> Links:
        return self.pseudo.english_links(self.links)

    @property
    def confirmed_rules(self) -> Counter[str]:
        """Count the rules that applied, and whose placeholders were all found in the translation."""
        linked = {word for word, _ in self.links}
        return Counter(name for name, placeholders in self.pseudo.applications if linked.issuperset(placeholders))


def project(
    pairs: Iterable[Pair], aligner: Aligner, pack: Pack | None = None, config: ProjectionConfig = DEFAULTS
) -> Iterator[Projection]:
    """Yield a projection for each pair. With no pack, one is drafted from the first batch."""
    for batch in batched(pairs, aligner.batch_words):
        pack = pack or draft(batch, aligner, config=config)
        pseudo = rewrite(batch, pack)
        for pair, rewritten, links in zip(batch, pseudo, aligner.align(batch, pseudo, pack, config), strict=True):
            yield _project_pair(pair, rewritten, links, pack, config)


def draft(pairs: Sequence[Pair], aligner: Aligner, name: str = "drafted", config: ProjectionConfig = DEFAULTS) -> Pack:
    """Draft a pack from the links between plain English and the target."""
    plain = rewrite(pairs, EMPTY_PACK)
    aligned = aligner.align(pairs, plain, EMPTY_PACK, config)
    links = [pseudo.english_links(found) for pseudo, found in zip(plain, aligned, strict=True)]
    return draft_pack(name, pairs, links, config.drafting)


def _project_pair(pair: Pair, pseudo: PseudoEnglish, links: Links, pack: Pack, config: ProjectionConfig) -> Projection:
    if not (pair.english and pair.target):
        return Projection(pair.english, pseudo, [], Sentence.of(()), 0.0)
    listed = look_up(pair.target.forms, pack)
    links = link_placeholders(pseudo, pair.target, listed, links, pack, config.placeholder_reach)
    tree, coverage = project_tree(pseudo, pair.target, listed, links, pack, config.repair)
    return Projection(pair.english, pseudo, links, _with_comments(tree, pair.english, coverage), coverage)


def _with_comments(tree: Sentence, english: Sentence, coverage: float) -> Sentence:
    """Add the coverage as a comment, and to bare text an id that traces the tree to its pair."""
    comments = [comment for comment in tree.comments if comment_pair(comment)[0] != "coverage"]
    if tree.one_line:
        comments = [f"# sent_id = {english.sent_id or tree.line}", f"# text = {' '.join(tree.forms)}"]
    return replace(tree, comments=(*comments, f"# coverage = {coverage:.2f}"))
