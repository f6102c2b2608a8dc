"""What a method is. Each module of `methods/` has a `Settings` class that derives from `Method`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from treeshift.parsing.parser import Member, Parser
from treeshift.runtime.errors import InputError
from treeshift.training.mixture import Fixed
from treeshift.treebank.arrays import TreeArrays

if TYPE_CHECKING:
    from treeshift.experiment.config.schema import Config
    from treeshift.experiment.run import Run

METHODS = "treeshift.experiment.methods"


@dataclass(frozen=True, kw_only=True)
class Method:
    """A method that only reorders the source needs nothing but `reshape`."""

    name: str

    def check(self, config: Config) -> None:
        """Refuse a combination of settings that makes no sense."""

    def check_data(self, run: Run) -> None:
        """Read all that the run will need, so that a bad file is refused before any training."""
        _ = run.source.arrays  # first, or an untagged source would be blamed on the target
        for sentences in (run.target.text if self.needs_text(run) else [], *run.target.gold.values()):
            run.source.check_tags(sentences)

    def needs_text(self, run: Run) -> bool:
        return True

    def reshape(self, run: Run, trees: TreeArrays) -> TreeArrays:
        """Source trees as the target would order them."""
        raise NotImplementedError

    @property
    def reorders(self) -> bool:
        return type(self).reshape is not Method.reshape

    def train(self, run: Run) -> Parser:
        train, dev = run.source.arrays
        run.reshaped = self.reshape(run, train)
        reshaped = run.corpora.source(run.reshaped, self.reshape(run, dev))
        return run.parser(Member(run.train("parser", Fixed([reshaped.train]), reshaped.dev)))

    def require_arc_scores(self, config: Config, reason: str) -> None:
        if not config.decoder.scores_arcs:
            raise InputError(
                f"method={self.name} {reason}, and decoder={config.decoder.name} has none. Use decoder=graph"
            )
