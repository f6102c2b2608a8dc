from dataclasses import replace

import pytest
from records import MARKUP, run
from trees import random_trees, tree

from treeshift.reporting.dashboard import write_report


@pytest.fixture(scope="session")
def page(tmp_path_factory):
    """A dashboard with every kind of block, and markup wherever a user's text can go."""
    gold = [*random_trees(0, 2), tree([2, 0, 2], None, ["obj", "root", MARKUP], [MARKUP, "=1+1", "&"])]
    names = [MARKUP[:14], *(f"class_{number}" for number in range(56))]
    grammar = [{"name": name, "words": 9, "source": 0.9, "found": 0.1, "stated": True} for name in names]
    records = []
    for language, trees, m in ((MARKUP, gold, -4), ("ja", None, -3)):
        metrics = {"similarity/before": m, "similarity/after": -2}
        ours = run(language, gold=trees, metrics=metrics, label=MARKUP, sections={"grammar": grammar, "later": 1})
        records += [replace(ours, caveats=[MARKUP], curves={MARKUP: [{MARKUP: step, "loss": 2} for step in (1, 2)]})]
        records += [run(language, "baseline", 0.3, gold=trees)]
    records += [run(split="dev", ga__population=size, metrics={"cost/reorder": size}) for size in (5, 20)]
    path = tmp_path_factory.mktemp("page") / "dashboard.html"
    write_report(records, path)
    return path
