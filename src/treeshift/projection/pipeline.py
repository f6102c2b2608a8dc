"""English tree → E′ → links → projected tree, a batch at a time."""

import itertools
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
from treeshift.projection.transfer.constraining import constrain
from treeshift.projection.transfer.trees import ProjectedTree, project_tree
from treeshift.text.metadata import comment_of, text_in
from treeshift.treebank.fields import comment_pair
from treeshift.treebank.sentence import BLANK, Sentence

_DECODED_AT_ONCE = 2000  # pairs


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
    numbers = itertools.count(1)
    for batch in batched(pairs, aligner.batch_words):
        pack = pack or draft(batch, aligner, config=config)
        pseudo = rewrite(batch, pack)
        aligned = zip(batch, pseudo, aligner.align(batch, pseudo, pack, config), strict=True)
        while part := list(itertools.islice(aligned, _DECODED_AT_ONCE)):
            links, projected = zip(
                *(_project_pair(*pair_with_links, pack, config) for pair_with_links in part), strict=True
            )
            trees = constrain(projected, [pair.target for pair, _, _ in part], config.ud_rules, config.rule_costs)
            for index, (pair, rewritten, _) in enumerate(part):
                coverage = projected[index].coverage
                tree = _finished(trees[index], pair, next(numbers), coverage)
                yield Projection(pair.english, rewritten, links[index], tree, coverage)


def draft(pairs: Sequence[Pair], aligner: Aligner, name: str = "drafted", config: ProjectionConfig = DEFAULTS) -> Pack:
    """Draft a pack from the links between plain English and the target."""
    plain = rewrite(pairs, EMPTY_PACK)
    aligned = aligner.align(pairs, plain, EMPTY_PACK, config)
    links = [pseudo.english_links(found) for pseudo, found in zip(plain, aligned, strict=True)]
    return draft_pack(name, pairs, links, config.drafting)


def _project_pair(
    pair: Pair, pseudo: PseudoEnglish, links: Links, pack: Pack, config: ProjectionConfig
) -> tuple[Links, ProjectedTree]:
    """Return the links with those of the placeholders added, and the tree that they give."""
    if not (pair.english and pair.target):
        return [], ProjectedTree(Sentence.of(()), 0.0, frozenset())
    listed = look_up(pair.target.forms, pack)
    links = link_placeholders(pseudo, pair.target, listed, links, pack, config.placeholder_reach)
    return links, project_tree(pseudo, pair.target, listed, links, pack, config.repair)


def _finished(tree: Sentence, pair: Pair, number: int, coverage: float) -> Sentence:
    """Return the tree with all of the user's tags, and with the comments `sent_id`, `text` and `coverage`.

    A translation with no id of its own takes the English one, or else the number of its pair.
    """
    if not tree:
        return tree
    target = pair.target
    upos = tuple(tag if given == BLANK else given for given, tag in zip(target.upos, tree.upos, strict=True))
    sent_id = comment_of(target, "sent_id")
    if not sent_id or (target.one_line and sent_id == str(target.line)):
        sent_id = comment_of(pair.english, "sent_id") or sent_id or str(number)
    values = {"sent_id": sent_id, "text": text_in(tree), "coverage": f"{coverage:.2f}"}
    comments = []
    for comment in tree.comments:
        key = comment_pair(comment)[0]
        comments.append(f"# {key} = {values.pop(key)}" if key in values else comment)
    comments += [f"# {key} = {value}" for key, value in values.items()]
    return replace(tree, upos=upos, comments=tuple(comments))
