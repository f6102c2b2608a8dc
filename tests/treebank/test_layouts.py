"""Layouts other than ours, and input past the limits."""

import gzip
import os
import re
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from treeshift.runtime.errors import InputError
from treeshift.treebank import lines
from treeshift.treebank.layouts import Layout, open_text
from treeshift.treebank.reading import read, sentences_in
from treeshift.treebank.writing import serialize

CLEAN = "# sent_id = 1\n1\tMice\tmouse\tNOUN\t_\t_\t2\tnsubj\t_\t_\n2\tslept\tsleep\tVERB\t_\t_\t0\troot\t_\t_\n\n"


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("layouts") / "in"

    def save(text):
        path.write_bytes(text.encode())
        return path

    return save


def rewritten(path):
    return "".join(map(serialize, read(path)))


@given(st.text("aé\r\n\ufeff", max_size=20), st.integers(1, 5))
def test_pieces_may_end_anywhere(saved, text, size):
    expected = re.sub(r"(?m)^\ufeff+", "", re.sub(r"\r{1,3}\n|\r", "\n", text))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(lines, "PIECE_SIZE", size)
        found = ""
        for piece in lines.text_pieces(saved(text)):
            assert piece.line == found.count("\n") + 1
            found += piece.text
        assert found == expected
        assert list(lines.numbered_lines(saved(text))) == list(enumerate(expected.splitlines(), 1))


@pytest.mark.parametrize(
    ("text", "layout"),
    [
        (CLEAN, Layout.COLUMNS),
        ("1\tCD\n2\tCD\n", Layout.COLUMNS),
        ("s1\t猫が寝る。\n", Layout.IDS),
        ("\tAn indented line.\nA tab\tbetween two long phrases.\n", Layout.PLAIN),
    ],
)
def test_a_pipe_keeps_its_text_when_its_layout_is_found(text, layout):
    reading_end, writing_end = os.pipe()
    with os.fdopen(writing_end, "w", encoding="utf-8") as pipe:
        pipe.write(text)
    file = open_text(f"/dev/fd/{reading_end}")
    assert (file.layout, "".join(piece.text for piece in file.pieces)) == (layout, text)
    os.close(reading_end)


def test_a_line_of_any_length_comes_in_pieces(saved):
    file = open_text(saved("word " * lines.MAX_LINE))
    sizes = [len(piece.text) for piece in file.pieces]
    assert not file.has_columns
    assert (sum(sizes), max(sizes)) == (5 * lines.MAX_LINE, lines.PIECE_SIZE)


@pytest.mark.parametrize("space", "\u00a0\u202f\u2007\u2009")
def test_a_no_break_space_joins_only_inside_a_word(saved, space):
    (sentence,) = read(saved(f"{space}It {space} cost{space} 10{space}000\u3000yen\u2028.\n"))
    assert sentence.forms == ("It", "cost", f"10{space}000", "yen", ".")


def test_a_line_with_only_no_break_spaces_is_no_single_word(saved):
    assert read(saved("It cost 10 000 .".replace(" ", "\u00a0")))[0].forms == ("It", "cost", "10\u00a0000", ".")


def test_an_id_before_each_sentence(saved):
    sentences = read(saved("1\tYes\n\nb-2\tDogs bark .\n"))
    assert [(one.sent_id, one.forms) for one in sentences] == [("1", ("Yes",)), ("b-2", ("Dogs", "bark", "."))]
    file = open_text(saved("".join(f"{number}\tDogs bark\n" for number in range(30)) + "Cats sleep\n"))
    with pytest.raises(InputError, match="line 31: the line lacks the id"):
        list(sentences_in(file))


def test_conllu_plus_is_read_by_its_header(saved):
    header = "# global.columns = ID LEMMA FORM UPOS HEAD DEPREL PARSEME:MWE\n# sent_id = 1\n"
    path = saved(header + "1\tmouse\tMice\tNOUN\t2\tnsubj\t*\n2\tsleep\tslept\tVERB\t0\troot\t1:VID\n\n")
    assert rewritten(path) == CLEAN.replace("root\t_\t_", "root\t_\tPARSEME:MWE=1:VID")
    assert "line 4" in str(read(path)[0].error("cause", word=1))
    path = saved("# global.columns = FORM\nMice\nslept\n\nNo\n")
    assert [one.forms for one in read(path)] == [("Mice", "slept"), ("No",)]


def test_a_header_of_the_standard_columns_is_kept(saved):
    text = "# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC\n" + CLEAN
    assert rewritten(saved(text)) == text


def test_a_heading_over_two_columns_is_no_word(saved):
    assert read(saved("Word\tTag\nMice\tNOUN\n"))[0].forms == ("Mice",)


def test_the_projective_tree_of_conll_x_is_dropped(saved):
    assert rewritten(saved(re.sub(r"\t(\d\t\w+)\t_\t_\n", r"\t\1\t\1\n", CLEAN))) == CLEAN


@pytest.mark.parametrize(
    ("start", "piece", "message"),
    [
        ("", "ab ", "line 1: the line has more than 1,000,000 characters"),
        ("a\tX\n", "a", "line 2: the line has more than 1,000,000 characters"),
        ("a\tX\n\n", "# " + "a" * 900 + "\n", "line 3: the sentence's comments and rows have more than 1,000,000"),
        ("a\tX\n\n", "# a short comment, one of many\n", "line 3: the comments and rows have more than 6,000 lines"),
        ("a\tX\n", "a" * 10_001 + "\tX\n\n", "line 2: a word has more than 10,000 characters"),
        ("a b\n", "a" * 10_001 + "\n", "line 2: a word has more than 10,000 characters"),
    ],
    ids=["line", "row", "long comments", "many comments", "form", "tokenised word"],
)
def test_input_past_a_limit_is_refused_in_little_memory(tmp_path, start, piece, message):
    megabyte = gzip.compress(piece.encode() * (1_000_000 // len(piece)))
    (tmp_path / "in.gz").write_bytes(gzip.compress(start.encode()) + megabyte * 100)
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=message):
            read(tmp_path / "in.gz")
        assert tracemalloc.get_traced_memory()[1] < 20_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("value", ["a" * 100_000, "a b" * 100_000, "\x1b[2J" * 1000], ids=["word", "words", "escapes"])
def test_an_error_stays_short_and_plain_whatever_it_quotes(saved, value):
    with pytest.raises(InputError, match=r"line 3 .*which is not the id of a word$") as caught:
        read(saved(CLEAN.replace("= 1", f"= {value}").replace("\t0\t", f"\t{value}\t")))
    assert len(str(caught.value)) <= 1800
    assert str(caught.value).isprintable()
