"""Train on the source as it is."""

from dataclasses import dataclass

from treeshift.experiment.method import Method
from treeshift.experiment.run import Run
from treeshift.parsing.network import Network
from treeshift.parsing.parser import Member, Parser
from treeshift.training.mixture import Fixed


@dataclass(frozen=True, kw_only=True)
class Settings(Method):
    def needs_text(self, run: Run) -> bool:
        """Word vectors are centred on it, and a run with nothing else of the target's was probably mistyped."""
        return bool(run.corpora.inputs.vector_size) or not run.target.gold

    def train(self, run: Run) -> Parser:
        return run.parser(Member(baseline_network(run)))


def baseline_network(run: Run) -> Network:
    """It knows nothing of the target, so the cache trains it once for all of them."""
    source = run.corpora.source()
    return run.train("baseline", Fixed([source.train]), source.dev)
