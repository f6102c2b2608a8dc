"""Turn running text into sentences."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain

from treeshift.text.boundaries import Boundaries
from treeshift.text.line_breaks import Gap, LineBreaks, passages
from treeshift.text.multiwords import Multiwords
from treeshift.text.splitter import Splitter
from treeshift.text.tokens import Tokeniser
from treeshift.treebank.lines import PIECE_SIZE
from treeshift.treebank.sentence import BLANK, NO_HEAD, Extra, Sentence

NEW_PARAGRAPH = "# newpar"
NO_SPACE = "SpaceAfter=No"
OPENING = 2**18  # characters by which a text is judged
_LINE_END = re.compile("\r\n?")
_HELD_TOKENS = 2**13


def split(pieces: Iterable[str], splitter: Splitter, name: str = "<text>") -> Iterator[Sentence]:
    """Yield the sentences of a text that comes in pieces. They are numbered from 1."""
    opening, pieces = peek(pieces)
    builder = _builder(splitter)
    for number, (tokens, opens_paragraph, line) in enumerate(
        builder.groups(pieces, LineBreaks.of(opening, splitter)), 1
    ):
        comments = (f"# sent_id = {number}", f"# text = {''.join(tokens).rstrip()}")
        yield builder.sentence(tokens, (NEW_PARAGRAPH, *comments) if opens_paragraph else comments, name, line)


def as_sentence(text: str, splitter: Splitter, sent_id: str, name: str = "<text>", line: int = 1) -> Sentence:
    """Split text that is known to be one sentence into its words."""
    builder, text = _builder(splitter), " ".join(unicodedata.normalize("NFC", text).split())
    return builder.sentence(builder.tokens(f"{text} "), (f"# sent_id = {sent_id}", f"# text = {text}"), name, line)


def peek(pieces: Iterable[str], size: int = OPENING) -> tuple[str, Iterator[str]]:
    """Return the opening of a text, and all its pieces again."""
    pieces, taken, length = iter(pieces), [], 0
    for piece in pieces:
        taken.append(piece)
        length += len(piece)
        if length >= size:
            break
    return "".join(taken)[:size], chain(taken, pieces)


def pieces_of(text: str) -> Iterator[str]:
    """Cut a string as a file is read: into bounded pieces, with line feeds and no byte-order mark."""
    text = _LINE_END.sub("\n", text.removeprefix("\ufeff"))
    return (text[start : start + PIECE_SIZE] for start in range(0, len(text), PIECE_SIZE))


class _Builder:
    def __init__(self, splitter: Splitter) -> None:
        self._tokenise = Tokeniser(splitter)
        self._boundaries = Boundaries(splitter)
        self._words_of = lru_cache(2**16)(Multiwords(splitter.multiwords).words_of) if splitter.multiwords else None

    def tokens(self, sentence: str) -> list[str]:
        return list(chain.from_iterable(self._boundaries.sentences(self._tokenise(sentence), whole=True)))

    def groups(self, pieces: Iterable[str], breaks: LineBreaks) -> Iterator[tuple[list[str], bool, int]]:
        """Yield each sentence's tokens, whether it opens a paragraph, and the line where its passage begins."""
        held: list[str] = []
        opens_paragraph, first_line, whole = True, 1, breaks.sentence_per_line
        for gap, text, line in chain(passages(pieces, breaks), [(Gap.PARAGRAPH, "", 0)]):
            if gap is not Gap.NONE or len(held) > _HELD_TOKENS:
                sentences = list(self._boundaries.sentences(held, whole=whole))
                # Where the text runs on, the last sentence may be unfinished, and the one before it wrongly ended.
                finished = sentences[:-2] if gap is Gap.NONE else sentences
                held = list(chain.from_iterable(sentences[len(finished) :]))
                for tokens in finished:
                    yield tokens, opens_paragraph, first_line
                    opens_paragraph = False
                opens_paragraph, first_line = gap is Gap.PARAGRAPH, line
            held += self._tokenise(text)

    def sentence(self, tokens: list[str], comments: tuple[str, ...], name: str, line: int) -> Sentence:
        forms = tuple(map(str.rstrip, tokens))
        misc = tuple([BLANK if token[-1] == " " else NO_SPACE for token in tokens])
        ranges: tuple[Extra, ...] = ()
        if self._words_of and max(map(len, words := list(map(self._words_of, forms))), default=0) > 1:
            ranges = tuple(_ranges(forms, words, misc))
            forms = tuple(chain.from_iterable(words))
            misc = tuple(
                [note if len(parts) == 1 else BLANK for parts, note in zip(words, misc, strict=True) for _ in parts]
            )
        blank, heads = (BLANK,) * len(forms), (NO_HEAD,) * len(forms)
        return Sentence(
            forms, blank, blank, blank, blank, heads, blank, blank, misc, comments, ranges, name, line, True
        )


_builder = lru_cache(4)(_Builder)


def _ranges(tokens: Iterable[str], words: Iterable[tuple[str, ...]], misc: Iterable[str]) -> Iterator[Extra]:
    before = 0
    for token, parts, note in zip(tokens, words, misc, strict=True):
        if len(parts) > 1:
            yield Extra(before, (f"{before + 1}-{before + len(parts)}", token, *[BLANK] * 7, note))
        before += len(parts)
