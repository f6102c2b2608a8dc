import logging
import random
import warnings
from dataclasses import asdict

import numpy as np
import pytest
import torch
from jobs import SAMPLE

import treeshift
from treeshift.analysis.scores import score
from treeshift.experiment.config.groups import options
from treeshift.experiment.config.schema import Config, validate
from treeshift.experiment.entry import compose
from treeshift.parsing.dataset import Dataset
from treeshift.recipes import ParserConfig, TargetData
from treeshift.recipes.baseline import BaselineConfig, baseline_recipe
from treeshift.recipes.grammar import GrammarConfig, grammar_recipe
from treeshift.runtime.cache import Cache
from treeshift.training.context import Context
from treeshift.training.mixture import Mixture
from treeshift.training.parser_module import OptimizerConfig, TrainingConfig

ENGLISH = Dataset.of_trees(treeshift.read(SAMPLE / "en-train.conllu"))
JAPANESE = TargetData(treeshift.read(SAMPLE / "ja-text.conllu"))


def parser_config(epochs):
    return ParserConfig(
        training=TrainingConfig(optimizer=OptimizerConfig(batch_words=200, min_batches=1), max_epochs=epochs)
    )


@pytest.fixture
def context(tmp_path):
    return Context(device=torch.device("cpu"), precision="32-true", cache=Cache(tmp_path))


def test_the_grammar_recipe_parses_the_sample_well(context):
    gold = treeshift.read(SAMPLE / "ja-test.conllu")
    outcome = grammar_recipe(Mixture.of(ENGLISH), JAPANESE, GrammarConfig(parser=parser_config(8)), context)
    scores = score(gold, outcome.parser.parse(gold))
    assert scores.uas > 60  # the baseline has about 20
    assert scores.las > 43


@pytest.mark.parametrize("method", options("method"))
def test_a_configs_defaults_are_those_of_its_yaml(method):
    choice = "experiment=pool" if method == "pool" else f"method={method}"
    composed = validate(compose("train", [choice, "source=en"]).composed, Config).recipe
    of_the_source = {key: value for key, value in vars(composed).items() if key == "similarity_range"}
    assert asdict(type(composed)(**of_the_source)) == asdict(composed)


def test_a_library_call_leaves_the_callers_process_alone(context, tmp_path):
    def state():
        tiny_number = torch.tensor(1e-40).mul(1).item()  # 0 where denormal numbers are flushed
        generators = torch.get_rng_state().tolist(), np.random.get_state()[1].tolist(), random.getstate()
        return (
            generators,
            tiny_number,
            torch.get_num_threads(),
            warnings.filters[:],
            logging.getLogger("pytorch_lightning").level,
        )

    baseline_recipe(Mixture.of(ENGLISH).take(5), JAPANESE, BaselineConfig(parser=parser_config(1)), context)  # imports
    before = state()
    overrides = ("source=sample_en", "target=sample_ja", "experiment=debug", "logger=none", f"cache_dir={tmp_path}")
    treeshift.train(*overrides, output_dir=tmp_path / "run")
    treeshift.load(tmp_path / "run/model").parse(JAPANESE.text)
    assert state() == before


def test_a_mixture_reads_each_part_as_often_as_its_weight_says():
    mixture = Mixture.of(ENGLISH, weight=2.5) + Mixture.of(ENGLISH, weight=0.5)
    assert [len(dataset) for dataset in mixture.sample(np.random.default_rng(0))] == [300, 300, 150, 150]
    assert [len(dataset) for dataset in mixture.take(60).sample(np.random.default_rng(0))] == [50, 10]
