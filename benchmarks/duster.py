"""DUSTer's tables for docs/results.md, or with --timing its speed.

    python benchmarks/duster.py PUD_FOLDER LINKS_FOLDER [--timing | --rules [--english-model MODEL_DIR]]

PUD_FOLDER has xx_pud-ud-test.conllu[.gz] for en, hi, es, ar and zh. LINKS_FOLDER has en-xx.pud.gold, .ids and
.unaligned.jsonl. The target is given as bare words. Aligners see all 1,000 pairs, and 501-1000 are scored.
"""

import argparse
import itertools
import tempfile
import time
from collections import Counter, deque
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

import treeshift
from treeshift.analysis.scores import judge, score
from treeshift.cli.projection import ENCODER
from treeshift.parsing.embedders.checkpoint import Checkpoint
from treeshift.parsing.features.pretrained import FrozenEncoder
from treeshift.projection import pipeline
from treeshift.projection.alignment.aligners import EflomalAligner, GivenLinks, as_line
from treeshift.projection.alignment.evaluation import GoldLinks, read_gold, score_links
from treeshift.projection.alignment.similarity import SimilarityAligner
from treeshift.projection.config import ProjectionConfig
from treeshift.projection.inputs import ParallelText
from treeshift.projection.pairs import LinkLine, Pair, format_links
from treeshift.projection.rules.format import DIVERGENCES
from treeshift.projection.rules.packs import EMPTY_PACK, pack_path, read_pack, universal_rules
from treeshift.runtime.devices import pick_device
from treeshift.runtime.process import tune_process
from treeshift.text.metadata import text_in
from treeshift.treebank.sentence import Sentence

LANGUAGES = ("hi", "es", "ar", "zh")
FIRST, SECOND = slice(0, 500), slice(500, 1000)
CONTENT_TAGS = {"ADJ", "ADV", "NOUN", "NUM", "PROPN", "VERB"}
DIRECT, FULL = "Direct projection", f"+ {DIVERGENCES[-1]} rules = the full pack"

# The ablations show what each step of projection brings, so UD's rules do not mend their trees.
project = partial(pipeline.project, config=ProjectionConfig(ud_rules=False))


class EncodedOnce(FrozenEncoder):
    def __init__(self):
        super().__init__(Checkpoint.of(ENCODER), pick_device())
        self.known = {}

    def vectors(self, sentences):
        if new := [sentence for sentence in sentences if sentence not in self.known]:
            parts = np.split(super().vectors(new), np.cumsum(list(map(len, new)))[:-1])
            self.known.update(zip(new, parts, strict=True))
        return np.concatenate([self.known[sentence] for sentence in sentences])


class SampledOnce(EflomalAligner):
    """The same strings get the same links, so that a step which leaves them alone shows none of eflomal's noise."""

    def __init__(self):
        super().__init__()
        self.known = {}

    def align(self, pairs, pseudo, pack, config):
        key = tuple(one.tree.forms for one in pseudo), tuple(pair.target.forms for pair in pairs)
        if key not in self.known:
            self.known[key] = super().align(pairs, pseudo, pack, config)
        return self.known[key]


class Language:
    def __init__(self, code, pud, links):
        self.code, self.pack = code, read_pack(pack_path(code))
        self.english, self.gold = (treeshift.read(next(pud.glob(f"{c}_pud-ud-test.conllu*"))) for c in ("en", code))
        self.pairs = [Pair(one, Sentence.of(gold.forms)) for one, gold in zip(self.english, self.gold, strict=True)]
        self.links = None
        if (path := links / f"en-{code}.pud.gold").exists():
            annotated = read_gold(path, path.with_suffix(".unaligned.jsonl"))
            by_id = dict(zip(path.with_suffix(".ids").read_text().split(), annotated, strict=True))
            self.links = [by_id.get(sentence.sent_id, GoldLinks([])) for sentence in self.english]

    def with_links(self, links):
        return [pair._replace(given=LinkLine(own, "", 0)) for pair, own in zip(self.pairs, links, strict=True)]

    def steps(self):
        pack = self.pack
        yield DIRECT, EMPTY_PACK
        yield "+ word order", pack.with_fields(function_words=(), rules=())
        yield "+ function words", pack.with_fields(rules=())
        for count, kind in enumerate(DIVERGENCES, 1):
            rules = [name for name, rule in pack.active_rules.items() if rule.divergence in DIVERGENCES[:count]]
            yield FULL if count == len(DIVERGENCES) else f"+ {kind} rules", pack.with_fields(rules=rules)
        yield "No pack (one is drafted)", None

    def scores(self, projections):
        """UAS, LAS and content-word UAS, of projections for the second half."""
        gold, trees = self.gold[SECOND], [projection.tree for projection in projections]
        content = [
            right
            for expected, tree in zip(gold, trees, strict=True)
            for tag, right in zip(expected.upos, judge(expected, tree)[0], strict=True)
            if tag in CONTENT_TAGS
        ]
        scores = score(gold, trees)
        return scores.uas, scores.las, 100 * np.mean(content)

    def aer(self, projections):
        annotated = [(gold, one) for gold, one in zip(self.links[SECOND], projections, strict=True) if gold.links]
        return score_links([gold for gold, _ in annotated], [one.english_links for _, one in annotated]).aer

    def parser_scores(self, aligner):
        """`method=duster` on the first half's pairs."""
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            treeshift.write(self.english[FIRST], folder / "en.conllu")
            treeshift.write(self.gold[SECOND], folder / "test.conllu")
            (folder / "text.txt").write_text("".join(as_line(one) + "\n" for one in self.gold[FIRST]), "utf-8")
            choice = f"method.aligner={aligner}"
            if aligner == "manual links":
                (folder / "links").write_text("".join(format_links(one.links) + "\n" for one in self.links[FIRST]))
                choice = f"method.links={folder}/links"
            metrics = treeshift.train(
                *f"method=duster target=custom target.name={self.code} logger=none".split(),
                *("ud_rules=false", "method.projection.ud_rules=false", "optimizer.min_batches=1"),
                "trainer.enable_progress_bar=false",
                f"method.english={folder}/en.conllu",
                f"target.text={folder}/text.txt",
                f"target.test={folder}/test.conllu",
                choice,
                output_dir=folder / "run",
            )
        return metrics["test/uas"], metrics["test/las"]


def print_table(title, rows):
    """`rows` maps each row's name to its cells by column."""
    columns = list(dict.fromkeys(column for cells in rows.values() for column in cells))
    print(f"\n| {title} | {' | '.join(columns)} |\n|{'---|' * (len(columns) + 1)}")
    for name, cells in rows.items():
        print(f"| {name} | {' | '.join(cells.get(column, '') for column in columns)} |", flush=True)


def joined(numbers):
    return " / ".join(f"{number:.1f}" for number in numbers)


def ablation(languages, name, aligner, parsers):
    rows = {}
    for language in languages:
        manual = isinstance(aligner, GivenLinks)
        if manual and not language.links:
            continue
        pairs = language.with_links([one.links for one in language.links]) if manual else language.pairs
        results = {step: list(project(pairs, aligner, pack))[SECOND] for step, pack in language.steps()}
        results["*Control: the full pack, no links*"] = list(
            project(language.pairs[SECOND], GivenLinks(), language.pack)
        )
        cells = {step: joined(language.scores(projections)) for step, projections in results.items()}
        if parsers:
            cells["Parser trained on 1-500 (UAS / LAS)"] = joined(language.parser_scores(name))
        if language.links and not manual:
            cells["AER without E′ / with E′"] = joined(language.aer(results[step]) for step in (DIRECT, FULL))
        for step, cell in cells.items():
            rows.setdefault(step, {})[language.code] = cell
    print_table(f"{name}: UAS / LAS / content-word UAS", rows)


def each_rule(languages, aligner):
    """The full pack with one rule switched the other way. Only pairs that the rule applies to can differ."""
    rows = {}
    for language in languages:
        pairs, pack = language.pairs[SECOND], language.pack
        full = list(project(pairs, aligner, pack))
        for name in universal_rules():
            on = name in pack.rules
            rules = [other for other in pack.rules if other != name] if on else [name, *pack.rules]
            switched = list(project(pairs, aligner, pack.with_fields(rules=rules)))
            with_rule, without = (full, switched) if on else (switched, full)
            count = sum((one.confirmed_rules for one in with_rule), Counter())[name]
            gain = language.scores(with_rule)[0] - language.scores(without)[0]
            cell = f"{gain:+.2f} ({count})" if count or gain else "never"
            rows.setdefault(f"`{name}`", {})[language.code] = f"**{cell}**" if on else cell
    print_table("Rule: UAS gained (times confirmed); bold if on in the pack", rows)


def with_ud_rules(languages, aligner, english_model):
    """The full pack without and with UD's rules, and from English that is plain text."""
    rows = {}
    for language in languages:
        pairs, pack = language.pairs[SECOND], language.pack
        results = {
            "Without the rules": project(pairs, aligner, pack),
            "With them": pipeline.project(pairs, aligner, pack),
        }
        if english_model:
            lines = [replace(Sentence.of(text_in(pair.english).split()), one_line=True) for pair in pairs]
            text = ParallelText(
                english=lines, translations=[pair.target for pair in pairs], english_model=english_model
            )
            results["With them, from plain English"] = pipeline.project(text.pairs(), aligner, pack)
        for name, projections in results.items():
            rows.setdefault(name, {})[language.code] = joined(language.scores(projections))
    print_table("UAS / LAS / content-word UAS", rows)


def timing(languages, aligner):
    """All but reading, writing and the aligner, whose links are found beforehand. The 1,000 pairs are repeated."""
    rows = {}
    for language in languages:
        pairs = language.with_links([one.english_links for one in project(language.pairs, aligner, language.pack)])
        for count in (1000, 10_000, 100_000) if language is languages[0] else (1000,):
            start = time.perf_counter()
            deque(pipeline.project(itertools.islice(itertools.cycle(pairs), count), GivenLinks(), language.pack), 0)
            rows.setdefault(f"{count:,}", {})[language.code] = f"{time.perf_counter() - start:.2f}"
    print_table("Seconds to rewrite and project this many pairs", rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pud", type=Path)
    parser.add_argument("links", type=Path)
    parser.add_argument("--languages", nargs="+", choices=LANGUAGES, default=LANGUAGES)
    parser.add_argument("--no-parsers", action="store_true", help="leave out the slowest row")
    parser.add_argument("--timing", action="store_true", help="measure speed instead")
    parser.add_argument("--rules", action="store_true", help="measure the effect of UD's rules instead")
    parser.add_argument("--english-model", type=Path, help="with --rules, also project the trees of this model")
    arguments = parser.parse_args()
    tune_process()
    languages = [Language(code, arguments.pud, arguments.links) for code in arguments.languages]
    encoder = SimilarityAligner(EncodedOnce())
    if arguments.timing:
        timing(languages, encoder)
        return
    if arguments.rules:
        with_ud_rules(languages, encoder, arguments.english_model)
        return
    for name, aligner in {"encoder": encoder, "eflomal": SampledOnce(), "manual links": GivenLinks()}.items():
        ablation(languages, name, aligner, not arguments.no_parsers)
    each_rule(languages, encoder)


if __name__ == "__main__":
    main()
