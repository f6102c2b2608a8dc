"""When `srun` or `torchrun` starts one job as several processes, one of them leads.

All run the same recipe over a shared cache, and the cache's locks let just one compute each stage. Training needs
them all at once, so the leader, which holds the lock, invites the others in.
"""

import os
import time
from collections.abc import Callable
from pathlib import Path


def is_leader() -> bool:
    rank = os.environ.get("RANK") or os.environ.get("SLURM_PROCID") or os.environ.get("NODE_RANK")
    return int(rank or 0) == 0


def started_by_launcher() -> bool:
    return "LOCAL_RANK" in os.environ or int(os.environ.get("SLURM_STEP_NUM_TASKS", 1)) > 1


def leading(build: Callable[[Path], None]) -> Callable[[Path], None]:
    def invite_and_build(draft: Path) -> None:
        _invitation(draft).touch()
        build(draft)
        _invitation(draft).unlink()

    return invite_and_build


def follow(entry: Path, draft: Path, build: Callable[[Path], None]) -> None:
    """Join the leader's build of `entry`, unless it has no need of one."""
    while not entry.exists():
        if _invitation(draft).exists():
            return build(draft)
        time.sleep(0.2)
    return None


def _invitation(draft: Path) -> Path:
    """Named for the launch, since another job that shares the cache may be the one that holds the lock."""
    launch = os.environ.get("SLURM_JOB_ID") or f"{os.environ.get('MASTER_ADDR')}-{os.environ.get('MASTER_PORT')}"
    return draft / f"invitation-{launch}"
