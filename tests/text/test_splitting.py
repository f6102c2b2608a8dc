import json
import random
import textwrap
from dataclasses import replace

import pytest

from treeshift import Sentence
from treeshift.text.learning import learn_splitter
from treeshift.text.metadata import opens_paragraph, text_in
from treeshift.text.reading import split_text
from treeshift.text.splitter import Splitter
from treeshift.treebank.sentence import Extra

NOUNS = ["river", "house", "garden", "winter", "market", "forest", "island", "uncle"]
PROSE = [
    f"The {noun} near the old {other} was {'very ' * len(noun + other)}quiet."
    for noun in NOUNS[:5]
    for other in NOUNS[4:]
]


def shown(text, splitter=None):
    return " ¦ ".join(" ".join(sentence.forms) for sentence in split_text(text, splitter))


def corrected(line):
    """A sentence in which ~ parts tokens that touch, and `du=de+le` is a multiword token."""
    forms, misc, ranges = [], [], []
    for chunk in line.split():
        for token in chunk.split("~"):
            space = "_" if chunk.endswith(token) else "SpaceAfter=No"
            surface, _, words = token.partition("=")
            words = words.split("+") if words else [surface]
            if len(words) > 1:
                span = f"{len(forms) + 1}-{len(forms) + len(words)}"
                ranges.append(Extra(len(forms), (span, surface, *"_" * 7, space)))
            forms += words
            misc += [space] if len(words) == 1 else "_" * len(words)
    return replace(Sentence.of(forms), misc=tuple(misc), extras=tuple(ranges))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            'He said: "Go!" She went... Why?! Nobody knows.',
            'He said : " Go ! " ¦ She went ... ¦ Why ?! ¦ Nobody knows .',
        ),
        ('"Why?" he asked (twice). « Non ! » Il rit.', '" Why ? " he asked ( twice ) . ¦ « Non ! » ¦ Il rit .'),
        (
            "J. R. Hale paid 3.50, e.g. at 10:30, etc. and left.",
            "J. R. Hale paid 3.50 , e.g. at 10:30 , etc. and left .",
        ),
        ("1. See https://a.org/b?c=d, or ask me@a.org.", "1. See https://a.org/b?c=d , or ask me@a.org ."),
        ("A well-known c'hoant ma²¹ ka˥ta =shì 1517년.", "A well-known c'hoant ma²¹ ka˥ta =shì 1517년 ."),
        ("我们是学生。他们是老师。", "我们 是 学生 。 ¦ 他们 是 老师 。"),
        ("वह आया। हम गए।", "वह आया । ¦ हम गए ।"),
        ("ის მოვიდა. ჩვენ წავედით.", "ის მოვიდა . ¦ ჩვენ წავედით ."),
        ("It was the\nlast day.\nWe left.", "It was the last day . ¦ We left ."),
        ("A title\nWe left.", "A title ¦ We left ."),
    ],
)
def test_the_default_splitter(text, expected):
    assert shown(text, Splitter()) == expected


@pytest.mark.parametrize(
    "paragraph", [" ".join, lambda sentences: textwrap.fill(" ".join(sentences), 60), "\n".join, "\r\n".join]
)
def test_paragraphs_come_out_the_same_in_any_layout(paragraph):
    text = "\n\n".join(["A Title", paragraph(PROSE[:10]), paragraph(PROSE[10:])])
    sentences = list(split_text(text))
    assert list(map(text_in, sentences)) == ["A Title", *PROSE]
    assert [index for index, sentence in enumerate(sentences) if opens_paragraph(sentence)] == [0, 1, 11]


def test_lines_of_several_sentences_are_paragraphs():
    sentences = list(split_text("\n".join(" ".join(PROSE[start : start + 5]) for start in range(0, 20, 5))))
    assert [index for index, sentence in enumerate(sentences) if opens_paragraph(sentence)] == [0, 5, 10, 15]


def test_lines_in_lower_case_are_split_too():
    assert len(list(split_text("\n".join([" ".join(PROSE[:3]).lower()] * 12)))) == 36


def test_lines_without_punctuation_are_sentences():
    lines = [" ".join(NOUNS[: 2 + number * 5 % 7]) for number in range(20)]
    assert list(map(text_in, split_text("\n".join(lines)))) == lines


def test_a_transcript_is_cut_into_sentences_of_a_usual_length():
    lengths = [len(sentence) for sentence in split_text(" ".join(random.Random(0).choices(NOUNS, k=3000)))]
    assert sum(lengths) == 3000
    assert 5 <= min(lengths) <= max(lengths) <= 50


def test_a_transcript_is_cut_at_its_capitals():
    sentences = [sentence.rstrip(".") for sentence in PROSE]
    assert list(map(text_in, split_text(" ".join(sentences)))) == sentences


@pytest.mark.parametrize(
    ("pattern", "new", "expected"),
    [
        ("Un {0} voit l'{0}.", "Voici l'eau et aujourd'hui.", "Voici l' eau et aujourd'hui ."),
        ("Dan {0} hu il-{0}.", "Ara il-kelb u sotto-kumitat.", "Ara il- kelb u sotto-kumitat ."),
        ("Ka {0}' ni.", "Ka ba' ni.", "Ka ba' ni ."),
        ("We said '{0}' then.", "Say 'ba' now.", "Say ' ba ' now ."),
        ("Ka ma:{0}a ni.", "Ka ba: ni.", "Ka ba: ni ."),
        ("We saw Prof. Ada at the {0}.", "Ask Prof. Lee. Go.", "Ask Prof. Lee . ¦ Go ."),
        ("ka ni {0} //", "ba ni ?// ka // ni //", "ba ni ?// ¦ ka // ¦ ni //"),
        ("ka ni {0}.", "ba ni. ka ba.", "ba ni . ¦ ka ba ."),
    ],
)
def test_a_text_teaches_how_it_is_written(pattern, new, expected):
    assert shown(new, learn_splitter(" ".join(map(pattern.format, NOUNS)))) == expected


@pytest.mark.parametrize(
    ("lines", "new", "expected"),
    [
        (["Il vient du=de+le port~."], "Du pain du jour.", "De le pain de le jour ."),
        (["atiku=ati+ku omahku=omah+ku", "bukuku=buku+ku aku"], "Aku, anakku", "Aku , anak ku"),
        (["qu'~il voit l'~eau l'~air"], "qu'elle a l'or", "qu' elle a l' or"),
        (["a red~-~hot pan", "a far~-~off land"], "a well-known fact", "a well - known fact"),
        (["Ask Mgr. Lee~."], "See Mgr. Ada. Go.", "See Mgr. Ada . ¦ Go ."),
        (["Ask Mgr~. Lee~, or Dr~. Ada~."], "See Mgr. Ada. Go.", "See Mgr . Ada . ¦ Go ."),
        (["ka ni ;", "ba ;", "ni ba |c ka ;"], "ka ; ba |c ni ;", "ka ; ¦ ba |c ni ;"),
        (["我~们~是学生"], "我们是学生", "我 们 是学生"),
    ],
)
def test_corrected_sentences_are_followed_in_new_text(lines, new, expected):
    splitter = learn_splitter("", list(map(corrected, lines)))
    assert shown(new, Splitter.from_json(json.loads(json.dumps(splitter.to_json())))) == expected


def test_corrected_sentences_outrank_the_text():
    text = " ".join(f"Un {noun} voit l'{noun}." for noun in NOUNS)
    assert shown("Voici l'eau.", learn_splitter(text, [corrected("Il voit l'air~.")])) == "Voici l'eau ."


def test_an_affix_is_split_from_the_words_that_the_text_also_has_alone():
    lines = ["omahe=omah+e sawahe=sawah+e", "gedhe kowe sore rame dhewe kae kuwe rahe"]
    splitter = learn_splitter("Ujar ujare kene.", list(map(corrected, lines)))
    assert shown("ujare kene", splitter) == "ujar e kene"
