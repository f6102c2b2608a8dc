"""Learn a `Splitter` from running text, and from corrected sentences, which outrank it."""

import unicodedata
from collections.abc import Sequence
from dataclasses import replace

from treeshift.text import corrections, statistics
from treeshift.text.line_breaks import LineBreaks
from treeshift.text.multiwords import learn_multiwords
from treeshift.text.splitter import Splitter
from treeshift.text.splitting import pieces_of, split
from treeshift.text.tokens import Tokeniser, lower
from treeshift.treebank.sentence import Sentence

_LONGEST_UNPUNCTUATED = 50
_USUAL_LENGTHS = (5, 40)
_ENOUGH_SENTENCES = 5


def learn_splitter(text: str, corrected: Sequence[Sentence] = ()) -> Splitter:
    """Return the splitter that suits this running text and these sentences. Either may be empty."""
    text = "".join(pieces_of(unicodedata.normalize("NFC", text)))
    analysed = [tokens for tokens in map(corrections.tokens_of, corrected) if tokens]
    given = [[token for token, _ in tokens] for tokens in analysed]
    capitals = statistics.uses_capitals(text)
    splitter = Splitter(
        marks=tuple(sorted(statistics.mark_rules(text))),
        abbreviations=tuple(sorted(statistics.abbreviations(text, capitals))),
        finals=tuple(statistics.final_marks(text)),
        capitals=capitals,
    )
    if given:
        splitter = corrections.with_token_rules(splitter, given)
        splitter = corrections.with_sentence_rules(splitter, given)
    splitter = replace(splitter, sentence_per_line=LineBreaks.of(text, splitter).sentence_per_line)

    examples: list[Sequence[str]] = list(given)
    if splitter.sentence_per_line or statistics.is_punctuated(text, splitter):
        examples += [sentence.forms for sentence in split(pieces_of(text), splitter)]
    else:
        splitter = replace(splitter, longest=_LONGEST_UNPUNCTUATED)
    if len(examples) >= _ENOUGH_SENTENCES:
        shortest, longest = _USUAL_LENGTHS
        usual = min(max(sum(map(len, examples)) // len(examples), shortest), longest)
        splitter = replace(splitter, usual_length=usual)
    vocabulary = {lower(token.rstrip()) for token in set(Tokeniser(splitter)(text))} if given else set()
    return replace(
        splitter,
        openers=statistics.edge_words(examples, first=True),
        closers=statistics.edge_words(examples, first=False),
        multiwords=learn_multiwords(
            ((token.rstrip(), words) for tokens in analysed for token, words in tokens), vocabulary
        ),
    )
