"""Made-up runs for the tests of reports."""

import numpy as np
from trees import arrays_of, random_trees

from treeshift.analysis.scores import score
from treeshift.reporting.record import TrainingData, describe

MARKUP = "</script><script>console.error('ran')</script><b>x</b>"


def config_of(target="ja", method="cursor", **dotted):
    """Keys are written with `__` for a dot."""
    config = {
        "source": {"name": "en"},
        "target": {"name": target, "treebanks": [f"{target}-bank"]},
        "method": {"name": method},
        "encoder": {"name": "rnn"},
        "decoder": {"name": "graph"},
        "features": {"name": "tags"},
        "ga": {"population": 10, "generations": 10, "mutation_rate": 0.5, "top_k": 1},
        "seed": 1,
        "label": None,
        "output_dir": f"runs/{target}",
    }
    for key, value in dotted.items():
        group, _, leaf = key.rpartition("__")
        (config.setdefault(group, {}) if group else config)[leaf] = value
    return config


def spoiled(gold, right, rng):
    """Each word keeps its head with chance `right`, and else takes another."""
    return [
        tree.with_tree([h if rng.random() < right else (h + 1) % (len(tree) + 1) for h in tree.heads], tree.deprels)
        for tree in gold
    ]


def run(
    target="ja", method="cursor", right=0.7, *, gold=None, split="test", metrics=(), sections=(), data=None, **dotted
):
    """`data` holds the fields of `TrainingData`. Without it the run is like one of format 1."""
    config = config_of(target, method, **dotted)
    gold = gold or random_trees(list(target.encode()), 12)
    predicted = spoiled(gold, right, np.random.default_rng(config["seed"]))
    scores = score(gold, predicted)
    arrays = arrays_of(gold)
    mirrored = arrays.reordered(2 * arrays.starts + np.repeat(arrays.lengths, arrays.lengths) - 1 - arrays.origins)
    return describe(
        config=config,
        metrics={f"{split}/uas": scores.uas, f"{split}/las": scores.las, "data/paper_test_set": True} | dict(metrics),
        caveats=[],
        curves={"fitness": [{"generation": g, "best": g - 9.0, "mean": g - 12.0} for g in range(3)]},
        source=gold,
        reshaped=None if method == "baseline" else mirrored,
        gold=gold,
        predicted=predicted,
        sections=dict(sections),
        trained_on=None if data is None else TrainingData(**{"source_digest": "en", "text_digest": target} | data),
    )
