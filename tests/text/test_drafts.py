import unicodedata
from dataclasses import replace

import pytest
from trees import tree

import treeshift
from treeshift.text.drafts import as_draft, is_checked, without_guesses

FORMS = ("Zoë", "paid", "3.50", "=shì", '"')
PARSED = replace(
    tree([2, 0, 2, 2, 2], ["PROPN", "VERB", "NUM", "PRON", "PUNCT"], ["nsubj", "root", "obj", "iobj", "punct"], FORMS),
    comments=("# sent_id = 1",),
)
DRAFT = as_draft(PARSED)


def changed(column, value):
    return replace(DRAFT, **{column: (value, *getattr(DRAFT, column)[1:])})


@pytest.mark.parametrize(
    "sentence",
    [changed("forms", "Zoe"), changed("upos", "NOUN"), changed("heads", 3), changed("deprels", "nsubj:pass"), PARSED],
)
def test_a_changed_draft_or_one_without_its_comment_is_checked(sentence):
    assert is_checked(sentence)
    assert without_guesses(sentence) == sentence


@pytest.mark.parametrize(
    "edit",
    [
        lambda text: text,
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: "# user_id = ada\n# timestamp = 17\n" + text.replace(" = ", "="),
        lambda text: text.replace("\t_\n", "\tConfidence=0.31\n"),
        lambda text: text.replace("3.50", "3.5").replace("=shì", "#NAME?").replace('\t"\t', '\t""""\t'),
        lambda text: text.replace("3.50", "Mar-50").replace("\n", "\t\t\r\n"),
    ],
)
def test_what_editors_do_to_a_file_checks_nothing(edit, tmp_path):
    path = tmp_path / "draft.conllu"
    treeshift.write([DRAFT], path)
    path.write_bytes(edit(path.read_text(encoding="utf-8")).encode())
    (sentence,) = treeshift.read(path)
    assert not is_checked(sentence)
    assert not is_checked(replace(sentence, comments=sentence.comments[::-1]))


def test_a_draft_that_is_parsed_anew_has_only_the_new_digest():
    again = as_draft(changed("heads", 3))
    assert len(again.comments) == len(DRAFT.comments)
    assert not is_checked(again)
    assert is_checked(replace(again, heads=DRAFT.heads))


def test_sentences_that_the_user_split_or_merged_are_checked():
    half = as_draft(tree([2, 0], ["PROPN", "VERB"], ["nsubj", "root"], FORMS[:2]))
    assert is_checked(replace(half, comments=DRAFT.comments))
    other = as_draft(tree([0], ["NUM"], ["root"], FORMS[2:3]))
    assert is_checked(replace(DRAFT, comments=(*half.comments, *other.comments)))


def test_an_unchecked_draft_gives_back_only_what_its_text_had():
    bare = replace(treeshift.Sentence.of(FORMS), comments=PARSED.comments)
    assert without_guesses(DRAFT) == bare
    assert without_guesses(as_draft(PARSED, tags_given=True)) == replace(bare, upos=PARSED.upos)
