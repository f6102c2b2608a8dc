from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from parallel import parsed

import treeshift
from treeshift.projection.checks import windows
from treeshift.projection.checks.step import find_parting
from treeshift.projection.checks.tokenisation import find_untokenised
from treeshift.projection.config import DEFAULTS
from treeshift.projection.pairs import Pair
from treeshift.treebank.sentence import Sentence

SHE = "She/PRON/2/nsubj reads/VERB/0/root books/NOUN/2/obj ./PUNCT/2/punct"
ELLA = "Ella lee libros ."
PROJECT = "project en.conllu es.txt -l es --links links"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save(SHE, ELLA, "0-0 1-1 2-2 3-3")


def save(english=None, target=None, links=None, count=12):
    if english:
        treeshift.write([parsed(english)] * count, "en.conllu")
    for name, line in {"es.txt": target, "links": links}.items():
        if line:
            Path(name).write_text(f"{line}\n" * count, encoding="utf-8")


def line(text, number=1):
    return replace(Sentence.of(text.split()), one_line=True, line=number)


def sides(count, spread=0.5, looseness=0.15, seed=0):
    """Sentences whose log lengths vary by `spread`, and translations whose log lengths stray by `looseness`."""
    rng = np.random.default_rng(seed)
    english = rng.normal(3, spread, count)
    target = english + rng.normal(-0.3, looseness, count)
    return [
        [line("word " * max(1, round(size)), number) for number, size in enumerate(np.exp(sizes), 1)]
        for sizes in (english, target)
    ]


def parting(english, target):
    return find_parting(list(map(Pair, english, target)), DEFAULTS.step)


@pytest.mark.parametrize(("spread", "looseness"), [(0.5, 0.15), (0.5, 0.3), (0.1, 0.2), (0, 0), (1, 0.1)])
def test_sides_in_step_pass_at_any_size_and_when_sorted(spread, looseness):
    for count in (0, 1, 2, 10, 100, 1000):
        english, target = sides(count, spread, looseness, seed=count)
        assert parting(english, target) is None
    assert parting(*zip(*sorted(zip(english, target, strict=True), key=lambda pair: len(pair[0])), strict=True)) is None


@pytest.mark.parametrize("shift", [1, -1, 7])
def test_a_shift_is_found_where_it_starts_even_with_half_of_the_text_held_out(shift):
    english, target = sides(300)
    target[100:200] = target[100 + shift : 200 + shift]
    for text in (target, [sentence if index % 2 else Sentence.of(()) for index, sentence in enumerate(target)]):
        found = parting(english, text)
        assert found.shift == shift
        assert abs(found.pair - 100) <= 4


def test_the_translation_of_another_text_is_found():
    assert parting(sides(200)[0], sides(200, seed=1)[1]).shift is None


def test_a_shift_at_the_edge_of_a_window_is_placed_and_no_pair_is_lost(monkeypatch):
    monkeypatch.setattr(windows, "_WINDOW", 100)
    english, target = sides(700)
    pairs = list(map(Pair, english, target))
    assert list(windows.checked(pairs, DEFAULTS)) == pairs
    with pytest.raises(treeshift.InputError, match=r"line (49\d|500): the sides fall out of step"):
        list(windows.checked(map(Pair, english, target[:496] + target[497:]), DEFAULTS))


@pytest.mark.parametrize("command_line", ["project", "rewrite", "pack new", "pack check es"])
def test_every_command_names_the_line_where_the_sides_part(command, command_line):
    english, target = sides(60)
    flat = [" ".join(["a/VERB/0/root", *["b/NOUN/1/obl"] * (len(sentence) - 1)]) for sentence in english]
    treeshift.write(map(parsed, flat), "en.conllu")
    lines = [" ".join(sentence.forms) + "\n" for sentence in target]
    Path("links").write_text("0-0\n" * 60)
    options = {"project": "-l es --links links", "rewrite": "-l es", "pack new": "--links links"}
    arguments = f"{command_line} en.conllu es.txt {options.get(command_line, '')}"
    for ending in ([], ["one too many\n"]):
        Path("es.txt").write_text("".join(lines[:20] + lines[21:] + ending))
        assert "es.txt, line 21: the sides fall out of step" in command(arguments)
    assert "error" not in command(f"{arguments} --skip-checks")


@pytest.mark.parametrize(
    "text", ["Ella lee libros.", "Sí, lee", "वह पढ़ती है।", "她读书。", "她每天晚上都在家里读很多书", "«Ella lee.»"]
)
def test_untokenised_lines_are_refused(command, text):
    save(target=text, links="0-0")
    assert "es.txt, line 1: the text is not tokenised" in command(PROJECT)


def test_abbreviations_and_letters_that_look_like_punctuation_are_no_sign_of_running_text():
    assert not find_untokenised([line("peras , manzanas etc.")])
    assert not find_untokenised([line("el Sr. Gil pagó 1,5 ."), line("ka: ha?a !Xóõ"), line("en 1900 a.C.")] * 50)


def test_untokenised_lines_are_found_after_many_clean_ones():
    lines = [line(ELLA if number <= 500 else "Ella lee.", number) for number in range(1, 520)]
    assert find_untokenised(lines) == (lines[500], "lee.")


def test_fast_align_lines_give_their_target_half(command):
    expected = command(PROJECT)
    for text in (f"she reads books. ||| {ELLA}", f"{ELLA}|||She reads books ."):
        save(target=text)
        assert command(PROJECT) == expected
    save(target=f"He sleeps . ||| {ELLA}")
    assert "es.txt, line 1: this is a fast_align line, but neither half" in command(PROJECT)


@pytest.mark.parametrize(
    ("target", "plain", "other"),
    [
        (ELLA, "0-0 1-1 2-2 3-3", "1-1 2-2 3-3 4-4"),
        ("Ella lee libros hoy .", "0-0 1-1 2-2", "1-1 2-2 3-3"),  # no link passes the end, so punctuation must tell
        (ELLA, "0-0 1-1 2-2", "0-0 1?1 2p2"),
    ],
)
def test_links_may_count_from_one_or_be_marked_as_possible(command, target, plain, other):
    save(target=target, links=plain)
    expected = command(f"{PROJECT} --write-links a")
    save(links=other)
    assert command(f"{PROJECT} --write-links b") == expected
    assert Path("a").read_text() == Path("b").read_text()


def test_links_that_merely_skip_the_first_words_still_count_from_zero(command):
    save(links="1-1 2-2")
    command(f"{PROJECT} --write-links written")
    assert Path("written").read_text().startswith("1-1 2-2\n")


def test_aer_follows_och_and_ney_and_reads_either_base(command):
    for name, text in {"gold": "0-0 1-1 2?2 3p3", "system": "0-0 1-1 2-2 3-0"}.items():
        Path(name).write_text(f"{text}\n" * 5)
    for name, text in {"gold1": "1-1 2-2 3?3 4p4", "system1": "1-1 2-2 3-3 4-1"}.items():
        Path(name).write_text(f"{text}\n" * 5)
    for files in ("gold system", "gold1 system", "gold system1", "gold1 system1"):
        assert command(f"aer {files}") == "AER 16.67  precision 75.00  recall 100.00\n"


def test_aer_asks_where_too_few_lines_show_the_base(command):
    Path("gold").write_text("1-2 2-1\n")
    Path("system").write_text("0-1 1-0\n")
    assert "Give --gold-from 0 or 1" in command("aer gold system")
    assert command("aer gold system --gold-from 1").startswith("AER 0.00")
    assert command("aer gold system --gold-from 0").startswith("AER 100.00")
    assert "do not count from 1" in command("aer gold system --system-from 1")


def test_english_relations_may_be_in_upper_case_but_not_in_another_scheme(command):
    expected = command(PROJECT)
    save(SHE.replace("root", "ROOT").replace("obj", "OBJ"))
    assert command(PROJECT) == expected
    save(SHE.replace("obj", "dobj"))
    assert "en.conllu, line 3: the relation 'dobj'" in command(PROJECT)
    save(SHE.replace("NOUN", "NNS"))
    assert "en.conllu, line 3: this English word has the tag 'NNS'" in command(PROJECT)
