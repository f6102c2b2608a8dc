"""The comments that UD requires of every sentence: an id of its own, and its text."""

import hashlib
from collections.abc import Iterable, Iterator

from treeshift.treebank.permuting import text_of, with_comment
from treeshift.treebank.sentence import Sentence


def with_metadata(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    """Give a `sent_id` and a `text` to each sentence that lacks them, and leave all else as it is."""
    for number, sentence in enumerate(sentences, 1):
        if not comment_of(sentence, "sent_id"):
            sentence = with_comment(sentence, "sent_id", _new_id(sentence, number))
        if not comment_of(sentence, "text"):
            sentence = with_comment(sentence, "text", text_of(sentence))
        yield sentence


def comment_of(sentence: Sentence, key: str) -> str | None:
    """Return the value of the first comment `# key = value`."""
    pairs = (line[1:].partition("=") for line in sentence.comments if key in line)
    return next((value.strip() for name, _, value in pairs if name.strip() == key), None)


def text_in(sentence: Sentence) -> str:
    return comment_of(sentence, "text") or text_of(sentence)


def opens_paragraph(sentence: Sentence) -> bool:
    return any(line.lstrip("# ").startswith(("newdoc", "newpar")) for line in sentence.comments)


def opening_document(sentence: Sentence, name: str) -> Sentence:
    if any(line.lstrip("# ").startswith("newdoc") for line in sentence.comments):
        return sentence
    return sentence.with_comments((f"# newdoc id = {name}", *sentence.comments))


def _new_id(sentence: Sentence, number: int) -> str:
    """In a file with columns, a later sentence may bring any number as its id, so a digest sets this one apart."""
    if sentence.one_line:
        return str(number)
    digest = hashlib.blake2s("\t".join(sentence.forms).encode(), digest_size=3).hexdigest()
    return f"{number}-{digest}"
