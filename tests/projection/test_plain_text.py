"""Projection from running text on either side."""

from dataclasses import dataclass, replace
from pathlib import Path

import pytest
from official import validation_errors
from parallel import parsed

import treeshift
from treeshift.projection.config import DEFAULTS
from treeshift.projection.filtering import project_treebank
from treeshift.projection.inputs import ParallelText, SentenceFile
from treeshift.projection.paragraphs import match_sentences
from treeshift.runtime.cache import Cache
from treeshift.treebank.sentence import Sentence

SHE = "She/PRON/2/nsubj reads/VERB/0/root books/NOUN/2/obj ./PUNCT/2/punct"


@dataclass(frozen=True)
class FlatParser:
    """Stands in for an English model: every word hangs from the first."""

    needs_tags: bool = False

    def parse(self, sentences):
        for one in sentences:
            rest = len(one) - 1
            yield replace(one, upos=("NOUN",) * len(one)).with_tree([0, *[1] * rest], ["root", *["nmod"] * rest])


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def words_of(english, target, raw, parser=None):
    Path("en.txt").write_text(english, encoding="utf-8")
    Path("xx.txt").write_text(target, encoding="utf-8")
    sides = {"english": SentenceFile(Path("en.txt")), "translations": SentenceFile(Path("xx.txt"), raw)}
    pairs = ParallelText(**sides, english_model=parser or FlatParser()).pairs()
    return [(" ".join(pair.english.forms), " ".join(pair.target.forms)) for pair in pairs]


@pytest.mark.parametrize("raw", [False, True])
def test_english_gets_uds_words_whether_or_not_it_was_tokenised(raw):
    expected = "Dr. Ng 's well - known cat ca n't read , I 'm told ."
    for english in ("Dr. Ng's well-known cat can't read, I'm told.", expected):
        assert words_of(f"{english}\n" * 3, "a b c .\n" * 3, raw) == [(expected, "a b c .")] * 3


def test_paragraphs_are_split_into_sentences_that_translate_each_other():
    english = "She reads many long books. He sleeps. Nobody in the whole village knows why it is so.\n\nYes.\n"
    target = "Ella lee muchos libros largos y él duerme. Nadie en todo el pueblo sabe por qué es así.\n\nSí.\n"
    assert words_of(english, target, raw=True) == [
        ("She reads many long books . He sleeps .", "Ella lee muchos libros largos y él duerme ."),
        ("Nobody in the whole village knows why it is so .", "Nadie en todo el pueblo sabe por qué es así ."),
        ("", ""),
        ("Yes .", "Sí ."),
    ]


def test_sentences_are_matched_by_length_in_any_script():
    groups = match_sentences([300, 120, 130, 420], [100, 83, 35, 105])
    assert [(left.stop, right.stop) for left, right in groups] == [(1, 1), (3, 2), (4, 4)]
    assert match_sentences([10] * 9, [90]) == []


def test_an_english_model_that_needs_tags_is_refused():
    with pytest.raises(treeshift.InputError, match=r"en.txt, line 1: the English has no tags, .* a model that tags"):
        words_of("She reads .\n", "Ella lee .\n", raw=False, parser=FlatParser(needs_tags=True))


def test_running_text_gives_valid_trees_and_takes_no_links(command, tiny_encoder):
    treeshift.write([parsed(SHE)] * 2, "en.conllu")
    Path("es.txt").write_text("Sí, ella lee.\n¿Lee libros?\n", encoding="utf-8")
    assert command(f"project en.conllu es.txt -l es --raw --encoder {tiny_encoder} -o out.conllu") == ""
    assert [tree.forms for tree in treeshift.read("out.conllu")] == [
        ("Sí", ",", "ella", "lee", "."),
        ("¿", "Lee", "libros", "?"),
    ]
    assert validation_errors("out.conllu", level=3) == []

    Path("links").write_text("0-0\n0-0\n")
    assert "line 1 (sent_id 1): links count words" in command("project en.conllu es.txt -l es --raw --links links")
    Path("es.txt").write_text("She reads books. ||| Ella lee.\n" * 2)
    assert "a file for each side" in command("project en.conllu es.txt -l es --raw")


def test_a_treebank_is_projected_from_sentences_in_memory_with_some_held_out(tmp_path):
    Path("links").write_text("0-0 1-1 2-2 3-3\n0-0 1-1 2-2\n0-0\n")
    spanish = Sentence.of(["Ella", "lee", "libros", "."])
    text = ParallelText(
        english=[parsed(SHE)] * 3, translations=[spanish, Sentence.of(()), spanish], links=Path("links")
    )
    text.check()
    trees, summary = project_treebank(text, None, DEFAULTS, 0.5, Cache(tmp_path / "cache"))
    assert [tree.heads for tree in trees] == [(2, 0, 2, 2)]
    assert (summary["pairs"], summary["kept"]) == (3, 1)


def test_a_model_that_was_trained_on_english_trees_parses_the_english_lines(command, tiny_encoder):
    treeshift.write([parsed(SHE)], "en.conllu")
    english = "method=baseline source.train=en.conllu target.text=en.conllu features.tag_size=0 features=pretrained"
    quick = f"features.model={tiny_encoder} trainer.max_epochs=2 trainer.precision=32 logger=none cache_dir=cache"
    treeshift.train(*english.split(), *quick.split(), output_dir="en")
    Path("en.txt").write_text("She reads books.\n" * 3)
    Path("xx.txt").write_text("She reads books .\n" * 3)
    assert command(f"project en.txt xx.txt -l es --english-model en/model --encoder {tiny_encoder} -o out.conllu") == ""
    assert {(tree.upos, tree.heads) for tree in treeshift.read("out.conllu")} == {(parsed(SHE).upos, parsed(SHE).heads)}


def test_plain_english_is_checked_before_there_is_a_model():
    Path("en.txt").write_text("Yes, she reads.\n" * 3)
    english, spanish = SentenceFile(Path("en.txt")), Sentence.of(["Sí", ",", "lee", "."])
    ParallelText(english=english, translations=[spanish] * 3).check_in_step()
    with pytest.raises(treeshift.InputError, match=r"en.txt, line 3: this sentence has no partner"):
        ParallelText(english=english, translations=[spanish] * 2).check_in_step()
