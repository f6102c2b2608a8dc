from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from treeshift.text.metadata import text_in
from treeshift.text.reading import split_text
from treeshift.text.splitter import Splitter
from treeshift.text.splitting import as_sentence
from treeshift.text.substitution import substituted

TEXT = (
    "The ferryman counted his coins twice. Nobody crossed after dark, and the river kept rising. Yes. "
    "By morning the lower meadows were gone. Yes. Three herons stood where the road had been."
)
DRAFTS = list(split_text(TEXT, Splitter()))


@given(st.lists(st.integers(0, len(TEXT.split())), min_size=2, max_size=6, unique=True))
def test_the_text_survives_however_its_sentences_are_cut(cuts):
    words, cuts = TEXT.split(), sorted(cuts)
    stretches = [" ".join(words[start:end]) for start, end in zip(cuts[::2], cuts[1::2], strict=False)]
    corrected = [
        as_sentence(text, Splitter(), str(number)) for number, text in enumerate(stretches, 1) if len(text) > 30
    ]
    result = substituted(DRAFTS, corrected, Splitter())
    assert " ".join(map(text_in, result)) == TEXT
    assert all(any(sentence is own for sentence in result) for own in corrected)
    assert len({sentence.sent_id for sentence in result}) == len(result)


def test_a_repeated_sentence_is_found_by_its_id():
    corrected = replace(DRAFTS[4], upos=("INTJ", "PUNCT"))
    assert substituted(DRAFTS, [corrected], None) == [*DRAFTS[:4], corrected, DRAFTS[5]]


def test_a_mended_spelling_keeps_its_place_and_a_stranger_gets_none():
    mended, stranger = (
        as_sentence("The feryman counted his coins twice.", Splitter(), "1"),
        as_sentence("No.", Splitter(), "2"),
    )
    assert substituted(DRAFTS, [mended, stranger], Splitter()) == [mended, *DRAFTS[1:]]
    assert substituted(DRAFTS, [stranger], Splitter(), append_others=True)[-1] == stranger
