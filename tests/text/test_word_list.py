import csv
import json
import re
from dataclasses import replace

import pytest

from treeshift import InputError, Sentence
from treeshift.text.glosses import glosses_of, plain_gloss
from treeshift.text.word_list import Entry, WordList
from treeshift.text.word_tables import Suggestion, read_word_list, write_suggestions

WORDS = WordList.of([Entry("yn", ("DET",), "the"), Entry("çhiu", ("ADJ", "ADV")), Entry("as", (), "and, too")])


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "words.tsv").write_bytes(text.encode())
        return read_word_list(tmp_path / "words.tsv")

    return read


def test_forms_match_in_any_case_and_normal_form():
    assert WORDS.tags_of("C\u0327HIU") == ("ADJ", "ADV")
    assert (WORDS.gloss_of("Yn"), WORDS.gloss_of("çhiu"), WORDS.tags_of("other")) == ("the", None, ())
    words = WordList.of(Entry(form, ("X",)) for form in ("ışık", "için", "straße", "ta’"))
    assert all(form in words for form in ("Işık", "İçin", "STRASSE", "Ta'"))
    assert "isık" not in words


def test_a_list_comes_back_from_json():
    assert WordList.from_json(json.loads(json.dumps(WORDS.to_json()))) == WORDS


def test_merging_keeps_all_tags_and_the_first_gloss():
    both = WORDS.merged(WordList.of([Entry("YN", ("PRON",), "it"), Entry("çhiu", (), "thick")]))
    assert (both.tags_of("yn"), both.gloss_of("yn"), both.gloss_of("çhiu")) == (("DET", "PRON"), "the", "thick")


def test_a_list_is_drawn_from_tagged_sentences_without_their_slips():
    sentence = Sentence.of(["a"] * 20 + ["A", "b", "b", "c"], ["DET"] * 20 + ["X", "NOUN", "VERB", "_"])
    sentence = replace(sentence, misc=("_",) * 23 + ("SpaceAfter=No|Gloss=sea",))
    expected = [Entry("a", ("DET",)), Entry("b", ("NOUN", "VERB")), Entry("c", (), "sea")]
    assert WordList.from_sentences([sentence]) == WordList.of(expected)


@pytest.mark.parametrize(
    "text",
    [
        "form\tupos\tgloss\nyn\tDET\tthe\nçhiu\tADJ ADV\t\nas\t\tand, too\n",
        '\ufeffform,upos,gloss\r\nyn,DET,the\r\nçhiu,"ADJ,ADV",\r\n,,\r\nas,,"and, too"',
        'My words;;;\n\n"Gloss";Note;"UPOS";Form\nthe;"two\nlines";det;Yn\n;;Adj/Adv;çhiu\nand, too;;;as\n;;;later\n',
        "yn\tDET\tthe\nçhiu\tADJ\nçhiu\tADV\nas\tand, too\n",
        "yn;the;DET\nçhiu;;ADV|ADJ\nas;and, too;_\n",
        'form\tupos\tgloss\texample\tguess\nyn \t DET\tthe\t"Y\tX\nçhiu\tADJ, ADV\t\tb"\t\nas\t\tand, too\t\tCCONJ\n',
    ],
)
def test_a_list_reads_the_same_however_it_was_saved(text, read):
    assert read(text) == WORDS


def test_a_column_of_glosses_needs_no_heading(read):
    assert read("a\tpart\nb\tNEG\nc\tdog\n") == WordList.of(map(Entry, "abc", [()] * 3, ["part", "NEG", "dog"]))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('form,upos,note\na,DET,"x\ny"\nb,NUON,\n', "line 4: 'NUON' is not a UPOS tag"),
        ("a\tDET\nb\tADP\nc\tNUON\n", "line 3: 'NUON' is not a UPOS tag"),
        ("form\tupos\n\tDET\n", "line 2: the row has a tag or a gloss, but no form"),
        ("form,upos\na,NOUN,VERB\n", "line 2: more cells than headings"),
        ('form,upos\n"a,NOUN\nb,VERB\n', "line 2: a cell's quotes"),
        ("form\tupos\n#NAME?\tPRON\n", "line 2: a spreadsheet took a cell for a formula"),
        ("a DET\nb NOUN\n", "line 1: a word list needs a form and then"),
        ("form,count,guess\na,3,DET\n", "line 1: the headings need 'form', and 'upos' or 'gloss'"),
        ("\n", "the word list is empty"),
    ],
)
def test_a_mistake_is_named_by_line(text, message, read):
    with pytest.raises(InputError, match=re.escape(message)):
        read(text)


@pytest.mark.parametrize(("name", "delimiter"), [("words.tsv", "\t"), ("words.csv", ",")])
@pytest.mark.parametrize("hides_apostrophes", [False, True])
def test_suggestions_stay_text_and_guesses_stay_guesses(name, delimiter, hides_apostrophes, tmp_path):
    forms = ["=shì", "-ng", "+", "@me", "007", "1/2", "mar1", "true", "'n", "'", '"', ",", "dog"]
    path = tmp_path / name
    write_suggestions([Suggestion(form, 3, f"=SUM(A1)\t{form}", "NOUN") for form in forms], path)
    assert len(read_word_list(path)) == 0

    headings, *rows = csv.reader(path.read_text(encoding="utf-8-sig").splitlines(), delimiter=delimiter)
    assert headings == ["form", "upos", "gloss", "count", "example", "guess"]
    assert all(row[0].startswith("'") for row in rows[:10])
    assert all(row[4].startswith("'=") for row in rows)
    rows = [[row[0].removeprefix("'" * hides_apostrophes), "X", *row[2:]] for row in rows]
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows([headings, *rows])
    assert read_word_list(path) == WordList.of(Entry(form, ("X",)) for form in forms)


@pytest.mark.parametrize(
    ("gloss", "plain"),
    [
        ("child.Plur.Cons", "child"),
        ("lie_down", "lie down"),
        ("1SG.S-3SG.O-know", "know"),
        ("dog-pl", "dog"),
        ("de.veras", "de veras"),
        ("New.York", "New York"),
        ("go.past", "go past"),
        ("3Plur.Fut", "they will"),
        ("3SG.F.ACC", "her"),
        ("1pl.poss", "our"),
        ("Neg2", "not"),
        ("all", "all"),
        ("I", "I"),
        ("3", "3"),
        ("VRT", "VRT"),
        ("PUNCT", None),
        ("?", None),
    ],
)
def test_a_gloss_becomes_plain_words(gloss, plain):
    assert plain_gloss(gloss) == plain


def test_a_gloss_in_the_text_outranks_the_list():
    sentence = replace(Sentence.of(["Yn", "yn", "moddey"]), misc=("_", "MGloss=x|Gloss=DEM", "_"))
    assert glosses_of(sentence, WORDS) == ["the", "this", None]
    assert glosses_of(sentence) == [None, "this", None]
