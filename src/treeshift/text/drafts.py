"""Mark the parser's drafts, so that one that nobody checked is never learnt as gold."""

import functools
import hashlib
import re
import unicodedata
from dataclasses import replace

from treeshift.treebank.sentence import BLANK, NO_HEAD, Sentence

_KEY = "treeshift_draft"
_TAGS_GIVEN = "tags given"
_COMMENT = re.compile(rf"#\s*{_KEY}\b\W*(?P<digest>\w*)")
# A spreadsheet rewrites what it takes for a number, a date or a formula, and this also matches what it writes.
_REWRITTEN = re.compile(r"\W{0,2}\d.*|[A-Za-z]{3}-\d+|[=+@-].+|#[A-Z/0]+[?!]?|Err:\d+|(?i:true|false)")


def as_draft(sentence: Sentence, *, tags_given: bool = False) -> Sentence:
    """Add a comment with a digest of the annotation, in place of any earlier one.

    `tags_given` records that the tags came with the text, and are not the parser's.
    """
    comment = f"# {_KEY} = {_digest(sentence)}" + f" {_TAGS_GIVEN}" * tags_given
    return replace(sentence, comments=(*_other_comments(sentence), comment))


def is_checked(sentence: Sentence) -> bool:
    """Whether the words, tags, heads or relations differ from the draft's, or the draft's comment is gone."""
    digests = [match["digest"] for match in map(_COMMENT.match, sentence.comments) if match]
    return not digests or _digest(sentence) not in digests


def was_draft(sentence: Sentence) -> bool:
    """Whether it has a draft's comment, checked or not."""
    return len(_other_comments(sentence)) < len(sentence.comments)


def without_guesses(sentence: Sentence) -> Sentence:
    """Return an unchecked draft as the text that it was made from, and any other sentence as it is."""
    if is_checked(sentence):
        return sentence
    blanks = (BLANK,) * len(sentence)
    tags_given = any(_COMMENT.match(line) and _TAGS_GIVEN in line for line in sentence.comments)
    bare = replace(sentence.with_comments(_other_comments(sentence)), upos=sentence.upos if tags_given else blanks)
    return bare.with_tree((NO_HEAD,) * len(sentence), blanks)


def _other_comments(sentence: Sentence) -> tuple[str, ...]:
    return tuple([line for line in sentence.comments if _KEY not in line or not _COMMENT.match(line)])


def _digest(sentence: Sentence) -> str:
    columns = (map(_lasting, sentence.forms), sentence.upos, map(str, sentence.heads), sentence.deprels)
    annotation = unicodedata.normalize("NFC", "\n".join(map("\t".join, columns)))
    return hashlib.blake2s(annotation.encode(), digest_size=6).hexdigest()


@functools.lru_cache(2**16)
def _lasting(form: str) -> str:
    """Return as much of a form as survives a spreadsheet, which also takes off a leading apostrophe and quotes."""
    if form.isalpha() and form[0] not in "tTfF":
        return form
    form = form.strip('"').lstrip("'")
    return "" if _REWRITTEN.fullmatch(form) else " ".join(form.split())
