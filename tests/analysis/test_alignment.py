"""Scores of a parse that splits the text otherwise than the gold does."""

import io
import json
import unicodedata
from dataclasses import replace

import numpy as np
import pytest
from trees import random_tree, random_trees, tree
from typer.testing import CliRunner
from udtools import udeval

from treeshift.analysis.accuracy import Tally, by_distance, by_relation, by_sentence
from treeshift.analysis.scores import Counts, evaluate, score
from treeshift.analysis.significance import compare, paired_bootstrap
from treeshift.cli import app
from treeshift.runtime.errors import InputError
from treeshift.treebank.sentence import Extra
from treeshift.treebank.writing import serialize, write


def cut(rng, items, probability):
    ends = [end for end in range(1, len(items)) if rng.random() < probability]
    return [items[start:end] for start, end in zip([0, *ends], [*ends, len(items)], strict=True)]


def random_analysis(rng, text):
    """Any sentences and tokens, with multiword tokens whose words need not spell them, and often the same arcs."""
    sentences = []
    for tokens in cut(rng, cut(rng, text, 0.7), 0.3):
        forms, extras = [], []
        for token in tokens:
            if rng.random() < 0.2:
                words = rng.choice(["a", "A", "b", "ab"], rng.integers(2, 4)).tolist()
                extras.append(Extra(len(forms), (f"{len(forms) + 1}-{len(forms) + len(words)}", token, *"________")))
                forms += words
            else:
                forms.append(" ".join(token) if rng.random() < 0.2 else token)
        heads = random_tree(rng, len(forms)).heads if rng.random() < 0.3 else range(len(forms))
        deprels = [rng.choice(["obj", "obj:x", "case", "punct"]) if head else "root" for head in heads]
        tags = rng.choice(["NOUN", "PUNCT"], len(forms)).tolist()
        sentences.append(replace(tree(heads, tags, list(map(str, deprels)), forms), extras=tuple(extras)))
    return sentences


def official(gold, system):
    files = (io.StringIO("".join(map(serialize, side))) for side in (gold, system))
    return udeval.evaluate(*(udeval.load_conllu(file, "file", {}) for file in files))


def chain(*sentences):
    """Each word hangs on the one before it."""
    return [tree(range(len(words.split())), forms=words.split()) for words in sentences]


def test_every_count_equals_the_official_scorers():
    for seed in range(400):
        rng = np.random.default_rng(seed)
        text = "".join(rng.choice(["a", "b"], rng.integers(1, 30)))
        gold, system = random_analysis(rng, text), random_analysis(rng, text)
        ours, theirs = evaluate(gold, system), official(gold, system)
        for name in ("Sentences", "Words", "UPOS", "UAS", "LAS", "CLAS"):
            counts, expected = getattr(ours, name.lower()), theirs[name]
            assert counts == (expected.gold_total, expected.system_total, expected.correct), (seed, name)
            assert counts.f1 == pytest.approx(100 * expected.f1)
        assert tuple(map(sum, zip(*ours.relations.values(), strict=True))) == ours.las
        assert sum(map(len, ours.alignment.system_deprels)) == ours.words.system
        for tallies in (
            by_sentence(gold, system),
            by_relation(gold, system).values(),
            by_distance(gold, system).values(),
        ):
            total = Tally.total(tallies)
            assert total.words == ours.scores.words
            assert not total.words or (total.uas, total.las) == (ours.scores.uas, ours.scores.las)


def test_composed_and_decomposed_letters_are_the_same_text():
    assert score(chain("tiếng Việt"), chain(unicodedata.normalize("NFD", "tiếng Việt"))).las == 100


def test_words_given_without_their_multiword_tokens_are_the_same_words():
    words = chain("de le pain")
    gold = [replace(words[0], extras=(Extra(0, ("1-2", "du", *"________")),))]
    assert score(gold, words).las == evaluate(gold, chain("Non") + words, subset=True).scores.las == 100


def test_the_word_where_two_texts_part_is_named():
    with pytest.raises(InputError, match=r"line 3: the words differ .*: 'dx' for 'cde'"):
        evaluate(chain("a", "b cde f"), chain("ab c dx", "f"))


def test_letter_case_is_harmless_but_suds_complements_differ():
    gold = tree([0, 1, 1], deprels=["root", "comp:obj", "subj"])
    evaluation = evaluate([gold], [gold.with_tree(gold.heads, ["ROOT", "comp:aux", "SUBJ@pass"])])
    assert (evaluation.las, evaluation.clas) == (Counts(3, 3, 2), None)
    with pytest.raises(InputError, match="the relation 'comp:obj' shows that the file is in SUD"):
        score([gold], [tree([0, 1, 1])])


def test_a_subset_is_found_in_any_order_however_the_system_split_it():
    gold = chain("h i", "a b", "c d e", "f g")
    system = chain("x y", "a b", "z c d", "e f g", "hi", "w")
    with pytest.raises(InputError, match="--subset"):
        evaluate(gold, system)
    evaluation = evaluate(gold, system, subset=True)
    assert (evaluation.sentences, evaluation.words) == (Counts(4, 4, 2), Counts(9, 8, 7))
    assert evaluation.uas.right == 4  # a, b, d and g
    with pytest.raises(InputError, match="does not have this sentence's text"):
        evaluate(chain("q"), system, subset=True)


def test_in_a_subset_the_id_chooses_among_sentences_with_one_text():
    wrong, right = (
        replace(tree(heads), comments=(f"# sent_id = {name}",)) for name, heads in (("a", [2, 0]), ("b", [0, 1]))
    )
    assert evaluate([right], [wrong, right], subset=True).scores.las == 100
    assert evaluate([wrong, right], [right, wrong], subset=True).scores.las == 100


def test_the_paired_test_gives_the_gain_in_each_score():
    rng = np.random.default_rng(0)
    text = "".join(rng.choice(["a", "b"], 500))
    gold, *systems = (random_analysis(rng, text) for _ in range(3))
    first, second = (evaluate(gold, system) for system in systems)
    for name, difference in compare(first.alignment, second.alignment).items():
        assert difference.gain == pytest.approx(getattr(second.scores, name) - getattr(first.scores, name))
    assert compare(first.alignment, first.alignment)["las_all"].p_value == 1


def test_on_the_same_words_it_agrees_with_the_plain_bootstrap():
    rng, gold = np.random.default_rng(0), random_trees(0, 200)
    systems = [[one if rng.random() < share else random_tree(rng, len(one)) for one in gold] for share in (0.5, 0.6)]
    words, baseline, _ = zip(*by_sentence(gold, systems[0]), strict=True)
    expected = paired_bootstrap(words, baseline, [tally.attached for tally in by_sentence(gold, systems[1])])
    found = compare(*(evaluate(gold, system).alignment for system in systems))["uas"]
    assert found.interval() == pytest.approx(expected.interval(), abs=1.5)


def test_the_command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, sentences in {"gold": ["a b c"], "new": ["x", "a b c"], "old": ["a bc"]}.items():
        write(chain(*sentences), name)
    command = ["evaluate", "gold", "old", "--relations", "--subset", "--against", "new"]
    lines = [" ".join(line.split()) for line in CliRunner().invoke(app, command).stdout.splitlines()]
    assert lines[:3] == ["UAS LAS words", "Without PUNCT and SYM 33.33 33.33 3", "All words (CoNLL 2018) 40.00 40.00 3"]
    assert {"Words 40.00 50.00 33.33 3 2 1", "obj 0.00 0.00 0.00 2 1 0"} <= set(lines)
    assert lines[-1].startswith("LAS, all words 100.00 -60.00 -60.00 to -60.00")
    figures = json.loads(CliRunner().invoke(app, [*command, "--json"]).stdout)
    assert (figures["words"], figures["las_all"], figures["conll18"]["clas"]["f1"]) == (3, 40, 40)
    assert (figures["relations"]["root"]["right"], figures["against"]["las_all"]["gain"]) == (1, -60)
