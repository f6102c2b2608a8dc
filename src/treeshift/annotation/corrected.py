"""Read the trees that the linguist has corrected."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from treeshift.parsing.inference.constraints import given_heads, has_whole_tree, is_partly_annotated
from treeshift.text.documents import files_in
from treeshift.text.drafts import is_checked
from treeshift.treebank.arrays import Vocabulary
from treeshift.treebank.reading import read
from treeshift.treebank.relations import UD_RELATIONS, relation_of
from treeshift.treebank.sentence import BLANK, NO_HEAD, Sentence
from treeshift.treebank.validation import check_tree


class Corrected(NamedTuple):
    checked: list[Sentence]
    skipped: int
    """Drafts that nobody changed, and sentences with no annotation."""


def read_corrected(path: Path) -> Corrected:
    """Read a file, or a folder of them. A sentence that is there twice counts in its last version."""
    sentences = [sentence for file in files_in([path]) for sentence in read(file)]
    checked = [_arcs_checked(sentence) for sentence in sentences if is_checked(sentence)]
    annotated = [sentence for sentence in checked if _is_annotated(sentence)]
    latest = {(sentence.sent_id, sentence.forms): sentence for sentence in annotated}
    return Corrected(list(latest.values()), len(sentences) - len(annotated))


def check_relations(sentences: Sequence[Sentence], vocabulary: Vocabulary) -> None:
    """Refuse a relation that is neither the source's nor UD's, nor a subtype of one. It is likely to be a slip."""
    known = {BLANK, *vocabulary.relations, *UD_RELATIONS}
    for sentence in sentences:
        for word, deprel in enumerate(sentence.deprels):
            if relation_of(deprel) not in known:
                cause = f"'{deprel}' is no relation of UD. Write one of your own as a subtype, as in obl:{deprel}"
                raise sentence.error(cause, word)


def _arcs_checked(sentence: Sentence) -> Sentence:
    """Refuse arcs that no tree can have. Drop the heads that a tokeniser filled in."""
    if has_whole_tree(sentence):
        check_tree(sentence)
    elif not is_partly_annotated(sentence):
        return sentence.with_tree([NO_HEAD] * len(sentence), sentence.deprels)
    given_heads(sentence)
    return sentence


def _is_annotated(sentence: Sentence) -> bool:
    return {*sentence.upos, *sentence.deprels} != {BLANK} or set(sentence.heads) != {NO_HEAD}
