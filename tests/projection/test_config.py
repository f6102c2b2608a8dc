from dataclasses import asdict
from importlib.resources import files

import yaml

from treeshift.projection.config import ProjectionConfig


def test_a_run_and_the_commands_project_with_the_same_constants():
    method = yaml.safe_load((files("treeshift.conf") / "method/duster.yaml").read_bytes())["method"]
    assert method["projection"] == asdict(ProjectionConfig())
