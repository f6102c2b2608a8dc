import bz2
import csv
import gzip
import io
import lzma
import sys

import conllu
import pytest
from hypothesis import given
from hypothesis import strategies as st
from strategies import TEXT, sentences
from trees import tree

from treeshift.runtime.errors import InputError
from treeshift.treebank.arrays import TreeArrays, Vocabulary
from treeshift.treebank.reading import read, read_trees, stream
from treeshift.treebank.sentence import MAX_WORDS, NO_HEAD, Sentence
from treeshift.treebank.writing import serialize


def tabbed(text):
    """Spaces in rows stand for tabs, and ~ for a space."""
    lines = text.split("\n")
    return "\n".join(line if line.startswith("#") else line.replace(" ", "\t").replace("~", " ") for line in lines)


FIRST = tabbed("""\
# newdoc
# sent_id = one
# text = "Zoë, don't"
#free text, written twice
#free text, written twice
0.1 said say VERB _ _ _ _ 0:root _
1 " " PUNCT " _ 4 punct 4:punct SpaceAfter=No
2 Zoë Zoë PROPN _ Case=Nom,Voc 4 vocative 4:vocative SpaceAfter=No|checked
3 , , PUNCT , _ 2 punct 2:punct a=b=c||
4-5 don't _ _ _ _ _ _ _ SpaceAfter=No
4 do do VERB _ _ 0 root 0.1:ccomp _
5 n't not PART _ _ 4 advmod:neg 4:advmod _
5.1 go go VERB _ _ _ _ 4:xcomp _
6 " " PUNCT " _ 4 punct 4:punct _

""")
SECOND = tabbed("""\
# sent_id = two
# text = # 10  000 _ "
1 # # SYM _ _ 2 dep _ _
2 10~~000 _ NUM _ _ 0 root _ _
3 _ _ SYM _ _ 2 dep _ _
4 " " PUNCT _ _ 2 punct _ _

""")
CLEAN = FIRST + SECOND
TAGGED = '#\tSYM\n,\tPUNCT\nHà Nội\tPROPN\n\n#topic\tX\n"\tPUNCT\n\n'
ROW = "{}\tword\t_\tNOUN\t_\t_\t{}\tdep\t_\t_\n"


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reading")

    def save(content, name="in.conllu"):
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return folder / name

    return save


def as_spreadsheet(text, **options):
    rows = [line.split("\t") for line in text.split("\n")[:-2]]
    width = max(map(len, rows))
    sheet = io.StringIO()
    for row in rows:
        cells = io.StringIO()
        csv.writer(cells, "excel-tab", lineterminator="", **options).writerow(row if any(row) else [])
        sheet.write(cells.getvalue() + "\t" * (width - len(row)) + "\r\n")
    return sheet.getvalue()


def refusal(path, reader=read):
    with pytest.raises(InputError) as caught:
        reader(path)
    assert str(caught.value).startswith(str(path))
    return str(caught.value)


def test_awkward_lines_are_written_back_as_read(saved):
    assert "".join(map(serialize, read_trees(saved(CLEAN)))) == CLEAN


def test_only_words_count_and_any_form_is_one_word(saved):
    first, second = read(saved(CLEAN))
    assert first.forms == ('"', "Zoë", ",", "do", "n't", '"')
    assert first.heads == (4, 4, 2, 0, 4, 4)
    assert first.relations[4] == "advmod"
    assert second.forms == ("#", "10  000", "_", '"')


@given(st.lists(sentences(forms=TEXT), max_size=3))
def test_writing_then_reading_changes_nothing(saved, originals):
    assert read(saved("".join(map(serialize, originals)))) == originals


@given(sentences())
def test_words_are_those_that_the_conllu_library_reads(saved, original):
    (sentence,) = read(saved(serialize(original)))
    words = conllu.parse(serialize(original))[0].filter(id=lambda identifier: isinstance(identifier, int))
    assert [(word["form"], word["head"]) for word in words] == list(zip(sentence.forms, sentence.heads, strict=True))


def test_a_new_tree_keeps_ranges_and_drops_empty_nodes_and_deps(saved):
    sentence = read(saved(CLEAN))[0]
    parsed = serialize(sentence.with_tree([0, 1, 1, 1, 1, 1], ["root", *["dep"] * 5]))
    kept = [line for line in FIRST.splitlines() if not line.partition("\t")[0].partition(".")[2].isdecimal()]
    for before, after in zip(kept, parsed.splitlines(), strict=True):
        before, after = before.split("\t"), after.split("\t")
        assert after[:6] + after[9:] == before[:6] + before[9:]
        assert after[8:9] in ([], ["_"])


SAVINGS = {
    "Windows line ends": lambda text: text.replace("\n", "\r\n"),
    "Windows line ends converted twice": lambda text: text.replace("\n", "\r\r\n"),
    "old Mac line ends": lambda text: text.replace("\n", "\r"),
    "byte-order mark": lambda text: "\ufeff" + text,
    "joined files": lambda text: "\ufeff" + text.replace("\n\n", "\n\n\ufeff"),
    "no final blank line": lambda text: text[:-1],
    "no final line end": lambda text: text[:-2],
    "extra blank lines": lambda text: "\n\n" + text.replace("\n\n", "\n\n\n\n"),
    "separators of spaces": lambda text: text.replace("\n\n", "\n  \n"),
    "separators of tabs": lambda text: text.replace("\n\n", "\n\t\t\t\n"),
    "lower-case tags": lambda text: text.replace("PUNCT", "punct").replace("PROPN", "Propn"),
    "spaces around cells": lambda text: text.replace("\tPROPN", " \t PROPN "),
    "spreadsheet": as_spreadsheet,
    "spreadsheet that quotes all cells": lambda text: as_spreadsheet(text, quoting=csv.QUOTE_ALL),
    "spreadsheet that quotes commas": lambda text: as_spreadsheet(text).replace(",\t", '","\t'),
}


@pytest.mark.parametrize("text", [CLEAN, TAGGED], ids=["CoNLL-U", "two columns"])
@pytest.mark.parametrize("saving", SAVINGS)
def test_files_as_people_save_them(saved, text, saving):
    assert read(saved(SAVINGS[saving](text))) == read(saved(text))


def test_a_spreadsheet_that_pads_no_line(saved):
    sheet = "\n".join(line.rstrip("\t") for line in as_spreadsheet(FIRST).splitlines())
    assert read(saved(sheet)) == read(saved(FIRST))


@pytest.mark.parametrize("form", ['""', '""""', '","', '"word"', '"#topic"', '"a=b"'])
def test_quotes_in_a_clean_file_are_part_of_the_word(saved, form):
    row = f"# text = {form}\n1\t{form}\t{form}\tX\t{form}\t_\t0\troot\t_\t{form}\n\n"
    assert serialize(read(saved(row))[0]) == row
    assert read(saved(f"{form}\tX\n\n{form}\tX\n"))[1].forms == (form,)


@pytest.mark.parametrize(("suffix", "module"), [(".gz", gzip), (".xz", lzma), (".bz2", bz2)])
def test_compressed_files_whole_and_damaged(saved, suffix, module):
    name, packed = f"tiếng Việt=日本語.conllu{suffix}", module.compress(CLEAN.encode())
    assert read(saved(packed, name)) == read(saved(CLEAN))
    assert "cut short" in refusal(saved(packed[:-30], name))
    refusal(saved(packed[:12] + bytes(20) + packed[32:], name))


def test_standard_input(monkeypatch, saved):
    with saved(CLEAN.replace("\n", "\r\n")).open() as file:
        monkeypatch.setattr(sys, "stdin", file)
        sentences = read("-")
    assert sentences == read(saved(CLEAN))
    assert sentences[0].file == "<stdin>"


def test_two_columns_are_words_and_tags(saved):
    expected = [
        Sentence.of(["#", ",", "Hà Nội"], ["SYM", "PUNCT", "PROPN"]),
        Sentence.of(["#topic", '"'], ["X", "PUNCT"]),
    ]
    assert read(saved(TAGGED)) == expected


def test_tokenised_lines(saved):
    path = saved("\ufeffGeneration X\r\n\r\n# 1  wins\t\r\n1 2 3\r\n")
    assert [sentence.forms for sentence in read(path)] == [("Generation", "X"), ("#", "1", "wins"), ("1", "2", "3")]
    assert [len(sentence) for sentence in stream(path, keep_empty=True)] == [2, 0, 3, 3]
    assert "line 3: cause" in str(read(path)[1].error("cause", word=2))


def test_blank_heads_are_text_but_no_trees(saved):
    path = saved("# sent_id = s\n1\tdog\t_\tNOUN\t_\t_\t_\t_\t_\t_\n")
    assert read(path)[0].heads == (NO_HEAD,)
    assert "line 2 (sent_id s): 'dog' has no HEAD" in refusal(path, read_trees)


@pytest.mark.parametrize("text", ["", "\ufeff\r\n \n"])
def test_an_empty_file_is_no_treebank(saved, text):
    assert read(saved(text)) == []
    assert "no sentences" in refusal(saved(text), read_trees)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.encode("cp1252"), "line 3: the text is not UTF-8"),
        (CLEAN.encode("utf-16"), "line 1: the text is not UTF-8"),
        (TAGGED.encode("utf-16-le"), "line 1: the text is not UTF-8"),
        (CLEAN.expandtabs(4), "line 6: the columns are separated by spaces"),
        (CLEAN.replace("\t", ","), "line 6: the columns are separated by commas"),
        (CLEAN.replace("\t", ";"), "line 6: the columns are separated by semicolons"),
        ("The det\ndog noun\n", "line 1: the columns are separated by spaces"),
        ('Yes,INTJ\n",",PUNCT\n', "line 1: the columns are separated by commas"),
        ("The\tDET\ndog NOUN\n", "line 2: the columns are separated by spaces"),
        (CLEAN.replace("\tZoë\t", " Zoë "), "line 8 (sent_id one): the columns are separated by spaces"),
        ("My treebank\n" + SECOND, "line 1 (sent_id two): the line has no tab"),
        ("My treebank\nMay 2020\n\n" + SECOND, "line 6: a tab in tokenised text"),
        ("dog\tNOUN\tdog\n", "line 1: the line has 3 columns"),
        (CLEAN.replace("\tnot\t", "\t\t"), "line 12 (sent_id one): column 3 is empty"),
        (FIRST[:-1] + SECOND, "line 15 (sent_id one): a comment among the words"),
        (ROW.format(1, 0) * 2, "line 2: the id is '1' where 2 should be. Is the blank line between"),
        (ROW.format(1, 0) + "\n" + ROW.format(2, 1), "line 3: the id is '2' where 1 should be. Is there a blank"),
        (CLEAN.replace("4-5", "5-Apr"), "line 10 (sent_id one): the id is '5-Apr' where 4 should be. A range"),
        (CLEAN.replace("4-5", "4-9"), "line 10 (sent_id one): the id is '4-9'"),
        (CLEAN.replace("\t4\tadvmod", "\t4.0\tadvmod"), "line 12 (sent_id one): HEAD is '4.0'"),
        (ROW.format("1-" + "9" * 5000, "_") + ROW.format(1, 0), "line 1: the id is '1-999"),
        ("DET\tThe\nNOUN\tdog\n", "line 1: the tags come before the words"),
        ("1\tThe\n2\tdog\n\n1\tHi\n", "line 1: the first column numbers the lines"),
        ("dog\tNOUN\nbarks\tVERB 3sg\n", "line 2: the tag 'VERB 3sg' has a space"),
        ("Ann\tThe dog barks .\nBo\tSo it does .\n", "line 1: a tab in tokenised text"),
        ("# global.columns = ID UPOS\n1\tX\n", "line 1: global.columns must name FORM"),
        ("# global.columns = ID FORM\n# c\n1\ta\tX\n", "line 3: the line has 3 columns, but global.columns names 2"),
        (ROW.format("0.1", "_"), "line 1: the sentence has no words"),
        ("# sent_id = s\n\n" + ROW.format(1, 0), "line 1 (sent_id s): comments with no words"),
    ],
    ids=lambda value: value if isinstance(value, str) and value.startswith("line") else "",
)
def test_a_faulty_file_is_refused_by_line_and_cause(saved, content, message):
    assert message in refusal(saved(content))


def test_a_missing_file_and_a_folder(tmp_path):
    assert "No such file" in refusal(tmp_path / "missing.conllu")
    assert "directory" in refusal(tmp_path)


@given(
    st.lists(st.sampled_from([*'\t\t\t\n\n #_",-.012', "NOUN", ROW.format(1, 0), ROW.format("1-2", "_")]), max_size=20)
)
def test_any_text_is_read_or_refused_without_a_crash(saved, pieces):
    path = saved("".join(pieces))
    try:
        sentences = read(path)
    except InputError:
        assert ", line " in refusal(path)
    else:
        assert all(map(len, sentences))


@pytest.mark.parametrize(
    "layout",
    [
        lambda words: "".join(ROW.format(word + 1, word) for word in range(words)),
        lambda words: "word\tNOUN\n" * words,
        lambda words: "word " * words,
    ],
    ids=["CoNLL-U", "two columns", "tokenised"],
)
def test_the_length_limit(saved, layout):
    assert len(read(saved(layout(MAX_WORDS)))[0]) == MAX_WORDS
    for words in (MAX_WORDS + 1, 4 * MAX_WORDS):
        assert f"line 1: the sentence has more than {MAX_WORDS} words" in refusal(saved(layout(words)))


def test_a_file_without_breaks_is_refused_before_its_end_is_read(saved):
    assert "more than" in refusal(saved(b"word\tNOUN\n" * 4 * MAX_WORDS + b"\xff"))


def test_relations_come_from_the_data_and_strange_tags_are_named(saved):
    vocabulary = Vocabulary.of([tree([0, 1], ["N", "V"], ["ROOT", "SBJ:x"])])
    assert vocabulary.relations == ("root", "SBJ")
    with pytest.raises(InputError, match=r"line 2: 'runs' has the tag 'VBZ', which the source does not share.*N V"):
        TreeArrays.of_text(read(saved("dog\tN\nruns\tVBZ\n")), vocabulary)


@given(sentences())
def test_token_lists_go_both_ways(sentence):
    tokens = sentence.to_tokenlist()
    assert tokens == conllu.parse(serialize(sentence))[0]
    assert Sentence.from_tokenlist(tokens) == sentence


def test_a_token_list_keeps_free_comments(saved):
    assert "free text, written twice" in read(saved(CLEAN))[0].to_tokenlist().metadata


def test_a_token_list_may_lack_columns_but_is_checked():
    tokens = conllu.TokenList([{"form": "Dogs", "id": 1, "upostag": "noun"}, {"id": 2, "form": "bark", "upos": "VERB"}])
    assert Sentence.from_tokenlist(tokens) == Sentence.of(["Dogs", "bark"], ["NOUN", "VERB"])
    with pytest.raises(InputError, match="<TokenList>, line 1: the id is '2' where 1 should be"):
        Sentence.from_tokenlist(tokens.filter(id=2))
