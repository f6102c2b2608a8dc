"""Send a trial's curves to the tracker: as they are drawn, or else once the recipe has returned."""

from collections.abc import Mapping
from dataclasses import dataclass

from treeshift.reporting.tracking import Tracker
from treeshift.runtime.cache import Cache
from treeshift.training.context import Point


@dataclass(frozen=True)
class CurveLogger:
    tracker: Tracker
    prefix: str = ""

    def __call__(self, curve: str, point: Point) -> None:
        self.tracker.point(self.prefix + curve, point)

    def log_the_rest(self, curves: Mapping[str, list[Point]], cache: Cache) -> None:
        """Log the curves that no training has drawn here: those of searches, and those that came from the cache."""
        for name, points in curves.items():
            if name not in cache.computed or "epoch" not in points[0]:
                for point in points:
                    self(name, point)
