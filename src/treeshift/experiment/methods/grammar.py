"""Train on many orders, search for the target's grammar, adapt to it, and self-train. See docs/grammar.md."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from treeshift.experiment.config.schema import Config
from treeshift.experiment.corpora import TrainAndDev
from treeshift.experiment.method import Method
from treeshift.experiment.run import Run
from treeshift.parsing.dataset import Dataset
from treeshift.parsing.embedders.familiarity import familiarity
from treeshift.parsing.embedding import Inputs
from treeshift.parsing.network import Network
from treeshift.parsing.parser import Member, Parser
from treeshift.reordering.grammar import file
from treeshift.reordering.grammar.classes import by_name, overlay, own_probabilities
from treeshift.reordering.grammar.function_words import drop_function_words, matching_rates
from treeshift.reordering.grammar.search import search
from treeshift.reordering.grammar.transforms import EstimatedGrammar, Grammar, RandomOrder
from treeshift.runtime.bounds import Natural, NonNegative
from treeshift.runtime.errors import InputError
from treeshift.runtime.files import write_text
from treeshift.training.mixture import Fixed, Rewritten
from treeshift.treebank.arrays import Floats, TreeArrays, Vocabulary

_ADAPTING_TREES = 5000
_SELF_TRAINING_TREES = 3000
_COPIES_OF_PARSES = 2
_TUNING_RATE = 0.4  # of the rate that a new network starts with
# The lexical parser's share of the arc scores rises over this range of familiarity, from nothing to two thirds.
_FAMILIARITY, _LEXICAL_SHARE = (0.3, 0.8), (0, 2 / 3)


class View(NamedTuple):
    """One parser of the ensemble: what it reads, its data, and its share of the arc and label scores."""

    suffix: str
    inputs: Inputs
    source: TrainAndDev
    text: Dataset
    weights: tuple[float, float] = (1.0, 1.0)


@dataclass(frozen=True, kw_only=True)
class Settings(Method):
    many_orders: bool
    search: bool
    adapt: bool
    self_training: Natural
    thin: bool
    tags_parser: bool | None
    penalty: NonNegative
    grammar: Path | None
    known: dict[str, float | str]

    def check(self, config: Config) -> None:
        if self.tags_parser:
            self.require_arc_scores(config, "with method.tags_parser=true averages arc scores")

    def check_data(self, run: Run) -> None:
        super().check_data(run)
        self._stated(run.source.vocabulary)
        if self.tags_parser and run.corpora.inputs.tuned:
            raise InputError("method.tags_parser is weighed by frozen vectors. To fine-tune, set it to false")

    def reshape(self, run: Run, trees: TreeArrays) -> TreeArrays:
        return _reordered(run, trees, self._find_grammar(run, trees))

    def train(self, run: Run) -> Parser:
        trees = run.source.arrays.train
        grammar = self._find_grammar(run, trees)
        run.reshaped = _reordered(run, trees, grammar)
        views = self._views(run)
        networks = [self._first_network(run, view) for view in views]

        def ensemble() -> Parser:
            return run.parser(*(Member(network, *view.weights) for network, view in zip(networks, views, strict=True)))

        def tune(step: str, curricula: list[Rewritten]) -> None:
            rate = _TUNING_RATE * run.config.optimizer.rate
            for index, (view, curriculum) in enumerate(zip(views, curricula, strict=True)):
                networks[index] = run.train(
                    step + view.suffix, curriculum, None, start=networks[index], epochs=1, rate=rate
                )

        if self.adapt:
            tune("adapt", [Rewritten(view.source.train, grammar, _ADAPTING_TREES) for view in views])
        for number in range(1, self.self_training + 1):
            with run.cache.timed("parse"):
                parses = ensemble().predict(views[0].text).trees
            language = EstimatedGrammar(parses, self._stated(trees.vocabulary), grammar.rates)
            parsed = [[replace(view.text, trees=parses)] * _COPIES_OF_PARSES for view in views]
            tune(
                f"self_training_{number}",
                [
                    Rewritten(v.source.train, language, _SELF_TRAINING_TREES, p)
                    for v, p in zip(views, parsed, strict=True)
                ],
            )
        return ensemble()

    def _views(self, run: Run) -> list[View]:
        """The parser on the run's features comes first, unless they do not know the target."""
        inputs, source, sample = run.corpora.inputs, run.corpora.source(), run.corpora.text_sample
        text = run.corpora.target(sample, TreeArrays.of_text(sample, run.source.vocabulary))
        tags = View("", Inputs(inputs.tag_size), TrainAndDev(*(part.tags_only() for part in source)), text.tags_only())
        if not inputs.vector_size:
            return [tags]
        words = View("_words", inputs, source, text)
        possible = run.config.decoder.scores_arcs and not inputs.tuned
        if self.tags_parser is False or not possible:
            return [words]
        known = familiarity(source.train, text)
        share = round(float(np.interp(known, _FAMILIARITY, _LEXICAL_SHARE)), 2)
        run.metrics |= {"ensemble/familiarity": known, "ensemble/lexical_share": share}
        if not share:
            run.target.note("The word vectors do not know the target, so the parser reads its tags alone.")
            return [tags]
        # Tags say less about labels than about heads.
        return [words._replace(weights=(share, share)), tags._replace(weights=(1 - share, (1 - share) / 2))]

    def _first_network(self, run: Run, view: View) -> Network:
        """It knows nothing of the target, so the cache trains it once for all of them."""
        if not self.many_orders:
            return run.train(f"baseline{view.suffix}", Fixed([view.source.train]), view.source.dev, inputs=view.inputs)
        train, dev = (Rewritten(part, RandomOrder(self.thin)) for part in view.source)
        rng = np.random.default_rng(run.config.seed)
        return run.train(f"many_orders{view.suffix}", train, dev(rng)[0], inputs=view.inputs)

    def _find_grammar(self, run: Run, trees: TreeArrays) -> Grammar:
        stated = self._stated(trees.vocabulary)
        rates = matching_rates(trees, run.text) if self.thin else np.ones(1)
        probabilities = overlay(own_probabilities(trees), stated)

        def build(folder: Path) -> None:
            rng = np.random.default_rng(run.config.seed)
            found = search(drop_function_words(trees, rates, rng), run.text, stated, self.penalty, rng)
            np.savez(folder / "found.npz", probabilities=found.probabilities, fitness=found.fitness)

        if self.search:
            inputs = (trees, run.text, stated, rates, self.penalty, run.config.seed)
            folder = run.cache.stage("search", inputs, build, ("reordering/**/*.py", "treebank/trees.py"))
            with np.load(folder / "found.npz") as found:
                probabilities, curve = found["probabilities"], found["fitness"].tolist()
            run.log_curve("grammar", [{"step": step, "fitness": fitness} for step, fitness in enumerate(curve)])
        rows = file.rows_of(trees, probabilities, stated)
        run.sections["grammar"] = [row._asdict() for row in rows]
        write_text(run.folder / "grammar.yaml", file.to_text(rows))
        return Grammar(probabilities, rates)

    def _stated(self, vocabulary: Vocabulary) -> Floats:
        stated = file.read(self.grammar, vocabulary) if self.grammar else {}
        stated |= {
            name: file.probability_of(name, side, vocabulary, "method.known") for name, side in self.known.items()
        }
        return by_name(vocabulary, stated)


def _reordered(run: Run, trees: TreeArrays, grammar: Grammar) -> TreeArrays:
    """With every word and label kept, unlike the trees that are trained on."""
    return trees.reordered(grammar.order(trees, np.random.default_rng(run.config.seed)))
