import re
from importlib.metadata import version

import pytest
from typer.main import get_command
from typer.testing import CliRunner

from treeshift.cli import app


def commands(group, *names):
    yield names
    for name, command in getattr(group, "commands", {}).items():
        if name not in ("train", "reorder"):  # whose help is Hydra's
            yield from commands(command, *names, name)


@pytest.mark.parametrize("names", list(commands(get_command(app))), ids=" ".join)
def test_help_fits_80_columns_and_shows_no_python_types(names):
    result = CliRunner().invoke(app, [*names, "-h"])
    assert (result.exit_code, result.stdout[:6]) == (0, "Usage:")
    assert max(map(len, result.stdout.splitlines())) <= 80
    assert not re.search(r"<(bool|str|path|int|float|list)|\{[A-Z]|\[\[", result.stdout)
    assert "Commands:" in result.stdout or f"treeshift {' '.join(names)}" in result.stdout, "it has no example"


def test_version():
    assert CliRunner().invoke(app, ["--version"]).stdout == f"treeshift {version('treeshift')}\n"
