"""LagraRelax (Meng et al. 2019): the baseline, with its arcs biased toward the word order that WALS reports."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from treeshift.parsing.dataset import Dataset
from treeshift.parsing.inference.lagrangian import Fit, RelaxationConfig, ScoredBatch, constraints_of, relax
from treeshift.parsing.parser import Parser
from treeshift.recipes import Outcome, RecipeConfig, TargetData
from treeshift.recipes.common.features import WordFeatures
from treeshift.recipes.common.steps import train_parser
from treeshift.runtime.bounds import Count
from treeshift.training.context import Context
from treeshift.training.mixture import Mixture
from treeshift.treebank.batching import spread


@dataclass(frozen=True, kw_only=True)
class LagraRelaxConfig(RecipeConfig, RelaxationConfig):
    sentences: Count = 5000

    def __post_init__(self) -> None:
        self.parser.require_tags("method=lagrarelax biases arcs by them")
        self.parser.require_arc_scores("method=lagrarelax biases arc scores")


def check(sources: Mixture, target: TargetData, config: LagraRelaxConfig) -> None:
    constraints_of(target.wals, sources.vocabulary)


def lagrarelax_recipe(sources: Mixture, target: TargetData, config: LagraRelaxConfig, context: Context) -> Outcome:
    constraints = constraints_of(target.wals, sources.vocabulary)
    baseline = train_parser("baseline", sources, target, config.parser, context)
    sample = Dataset.of_text(spread(target.text, config.sentences), sources.vocabulary)
    text = WordFeatures(config.parser, target, context).of_target(sample)
    arc_bias, shares = context.cache("lagrarelax", fit_arc_bias, baseline.parser, text, target.wals, config)

    metrics: dict[str, float] = {"constraints/rounds": len(shares)}
    notes = []
    for constraint, before, after in zip(constraints, shares[0].tolist(), shares[-1].tolist(), strict=True):
        key = f"constraints/{constraint.name}"
        metrics |= {f"{key}/target": constraint.target, f"{key}/before": before, f"{key}/after": after}
        if abs(after - constraint.target) > constraint.margin:
            wanted = f"{constraint.target:.3f} ± {constraint.margin}"
            notes.append(f"LagraRelax left the share {constraint.name} at {after:.2f}, outside {wanted}.")
    return replace(baseline, parser=replace(baseline.parser, arc_bias=arc_bias), metrics=metrics, notes=notes)


def fit_arc_bias(parser: Parser, text: Dataset, wals: Mapping[str, int | None], config: RelaxationConfig) -> Fit:
    """Score the text once, and then decode it under one bias after another."""
    batches = map(text.batch, parser.batches(text))
    # Trees are decoded on the CPU in any case, so the scores wait there.
    scored = [
        ScoredBatch(parser.scorer.arc_scores(batch.to(parser.device)).cpu(), batch.tags, batch.mask)
        for batch in batches
    ]
    return relax(scored, constraints_of(wals, parser.vocabulary), config)
