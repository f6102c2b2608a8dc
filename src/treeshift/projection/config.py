"""The tuned constants of projection. Those that shape the trees were chosen on the first half of PUD."""

from dataclasses import dataclass
from typing import Annotated

from annotated_types import Lt

from treeshift.runtime.bounds import Count, Natural, NonNegative, Positive, Probability


@dataclass(frozen=True, kw_only=True)
class StepConfig:
    """The check that the two sides are in step. Costs and evidence are log-likelihood ratios."""

    max_shift: Count = 30  # sentences; a larger shift is found as a stretch of unrelated pairs
    scale: Positive = 0.12  # of the Laplace distribution of a translation's log length around the English one
    free_translations: Annotated[Positive, Lt(1)] = 0.05  # the share whose length says nothing
    parting_cost: Positive = 16.0
    switching_cost: Positive = 6.0  # from one shift to another, or back into step
    handicap: NonNegative = 0.2  # for each pair out of step, so that lengths which say little never add up to an alarm
    min_evidence: Positive = 8.0  # that a shift fits better than chance
    min_unrelated: Count = 60  # pairs, before a stretch that no shift fits is reported


@dataclass(frozen=True, kw_only=True)
class SimilarityConfig:
    """The encoder aligner. Scores are in units of cosine."""

    temperature: Positive = 0.05  # of the softmax that turns scores into probabilities of links
    mismatch_cost: float = 0.15  # of linking a function word to a content word, or either to punctuation
    support: float = 0.3  # the gain from a neighbour whose translation is the next word
    support_decay: Positive = 0.6  # that gain's factor for each further word
    wrong_side_factor: NonNegative = 0.2  # its factor where the translation lies on the other side than in E′
    adjacent_weight: NonNegative = 0.3  # of a neighbour in the string, where one in the tree weighs 1
    rounds: Natural = 2  # how often support is computed
    first_link_threshold: float = 0.2
    further_link_threshold: float = 0.1


@dataclass(frozen=True, kw_only=True)
class RepairConfig:
    """What an arc scores in the repair, where a projected arc scores 1."""

    grandparent: float = 0.4  # the head is the projected head's head
    reversed: float = 0.3  # the arc was projected the other way round
    projected_root: float = 0.5
    adjacent: float = 0.15
    log_distance: float = -0.15
    wrong_side: float = -0.9  # the dependent is not on the side of its head that the pack gives
    wrong_side_unlinked: float = -0.6
    modifier_as_head: float = -0.3
    across_a_break: float = -0.5  # the arc spans punctuation or a conjunction


@dataclass(frozen=True, kw_only=True)
class RuleCostsConfig:
    """What it costs to change a projected tree that breaks UD's rules."""

    grandparent: Positive = 1.0  # attaching a word to its head's head
    other_head: Positive = 1.0  # attaching it to any other word,
    log_distance: NonNegative = 0.5  # and this more for each unit of the log of their distance
    punctuation_factor: Positive = 0.1  # the share of these costs that punctuation pays
    other_relation: Positive = 0.5  # giving it a relation that is usual for its tag
    guessed_relation: NonNegative = 0.25  # this much less, where its arc has no exact counterpart in E′
    dep: Positive = 4.0  # giving it `dep`; an unusual relation costs twice this


@dataclass(frozen=True, kw_only=True)
class DraftingConfig:
    """How a pack is read off word links."""

    min_count: Count = 5  # a function word occurs this often,
    min_frequency: Probability = 0.0005  # makes up this share of the text,
    min_function_links: Probability = 0.3  # is linked to English function words in this share of its occurrences,
    max_content_links: Probability = 0.55  # and to content words in no more than this share
    edge_ratio: Positive = 4.0  # opening clauses this much more often than closing them, or the reverse, gives its side
    max_openings: Probability = 0.06  # a postposition opens a clause in no more than this share of its occurrences
    min_observations: Count = 20  # before a share is believed
    fixed_side: Probability = 0.85  # a relation that is on its usual side less often than this is free
    max_determiners: NonNegative = 0.5  # "the" is dropped if the target has fewer determiners for each "the"
    min_class_links: Probability = 1 / 3  # a suggested word translates a member of its class this often
    suggestions: Natural = 20  # for each class


@dataclass(frozen=True, kw_only=True)
class ProjectionConfig:
    check_text: bool = True  # refuse sides that seem out of step or untokenised
    step: StepConfig = StepConfig()
    similarity: SimilarityConfig = SimilarityConfig()
    eflomal_prefix: Count = 5  # the letters of a word that eflomal sees: a stand-in for stemming
    placeholder_reach: Count = 4  # how far from its companion's translation a placeholder's word may stand
    repair: RepairConfig = RepairConfig()
    ud_rules: bool = True  # make the trees obey UD's universal rules
    rule_costs: RuleCostsConfig = RuleCostsConfig()
    drafting: DraftingConfig = DraftingConfig()


DEFAULTS = ProjectionConfig()
