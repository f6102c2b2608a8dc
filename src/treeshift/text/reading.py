"""Read any format that treeshift knows, with plain text as running text where that is asked for."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from treeshift.text.learning import learn_splitter
from treeshift.text.metadata import opens_paragraph, text_in
from treeshift.text.splitter import Splitter
from treeshift.text.splitting import as_sentence, peek, pieces_of, split
from treeshift.treebank.layouts import Layout, TextFile, open_text
from treeshift.treebank.lines import Piece
from treeshift.treebank.reading import sentences_in
from treeshift.treebank.rows import TOO_LONG, is_comment
from treeshift.treebank.sentence import MAX_WORDS, Sentence


def read(path: str | Path, *, raw: bool = False, splitter: Splitter | None = None) -> list[Sentence]:
    """Return all sentences of a file, plain or compressed. With `raw`, plain text is running text."""
    return list(stream(path, raw=raw, splitter=splitter))


def stream(
    path: str | Path, *, raw: bool = False, splitter: Splitter | None = None, by_line: bool = False
) -> Iterator[Sentence]:
    """Yield a file's sentences. With `raw`, plain text is split by `splitter`, or by one learnt from its opening.

    With `by_line`, each line of plain text is one sentence, even an empty one, as parallel text needs.
    """
    file = open_text(path)
    if raw:
        file, opening = with_opening(file)
    if not raw or file.has_columns:
        yield from sentences_in(file, keep_empty=by_line)
    elif by_line or file.layout is Layout.IDS:
        sentences = _one_for_each_line(file, splitter or learn_splitter(opening))
        yield from sentences if by_line else filter(len, sentences)
    else:
        yield from split((piece.text for piece in file.pieces), splitter or learn_splitter(opening), file.name)


def split_text(text: str, splitter: Splitter | None = None) -> Iterator[Sentence]:
    """Yield the sentences of a string of running text."""
    opening, pieces = peek(pieces_of(text))
    return split(pieces, splitter or learn_splitter(opening))


def resplit(gold: Iterable[Sentence], splitter: Splitter) -> Iterator[Sentence]:
    """Split the `# text` of annotated sentences anew, laid out like the text that the splitter was learnt from.

    That is a sentence on each line, or else running text that shows no break but `# newdoc` and `# newpar`.
    """
    if splitter.sentence_per_line:
        return (as_sentence(text_in(tree), splitter, tree.sent_id or str(n)) for n, tree in enumerate(gold, 1))
    return split(_running(gold), splitter)


def with_opening(file: TextFile) -> tuple[TextFile, str]:
    """Return a file that may be running text, still unread, and its opening, which is empty if it has columns."""
    opening, texts = peek(piece.text for piece in file.pieces)
    # A tab in a heading, or a text of nothing but hashtags, makes no columns.
    rows = [row for row in map(str.strip, opening.split("\n")) if row and not is_comment(row)]
    layout = file.layout if 2 * sum("\t" in row for row in rows) > len(rows) else Layout.PLAIN
    file = replace(file, layout=layout, pieces=_numbered(texts))
    return file, "" if file.has_columns else opening


def _numbered(texts: Iterable[str]) -> Iterator[Piece]:
    line = 1
    for text in texts:
        yield Piece(line, text)
        line += text.count("\n")


def _one_for_each_line(file: TextFile, splitter: Splitter) -> Iterator[Sentence]:
    for number, line in file.lines():
        sent_id = str(number)
        if file.layout is Layout.IDS and "\t" in line.strip():
            sent_id, line = line.split(maxsplit=1)
        sentence = as_sentence(line, splitter, sent_id, file.name, number)
        if len(sentence) > MAX_WORDS:
            raise sentence.error(TOO_LONG)
        yield sentence


def _running(gold: Iterable[Sentence]) -> Iterator[str]:
    for sentence in gold:
        touches_next = "SpaceAfter=No" in sentence.misc[-1]
        yield "\n\n" * opens_paragraph(sentence) + text_in(sentence) + " " * (not touches_next)
