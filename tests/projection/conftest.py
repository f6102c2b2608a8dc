import sys

import pytest

from treeshift.cli import main
from treeshift.projection.rules.packs import pack_path, read_pack


@pytest.fixture(scope="session")
def packs():
    return {code: read_pack(pack_path(code)) for code in ("hi", "es", "ar", "zh")}


@pytest.fixture
def command(monkeypatch, capsys):
    """What the command prints, or its error."""

    def run(arguments):
        monkeypatch.setattr(sys, "argv", ["treeshift", *arguments.split()])
        with pytest.raises(SystemExit) as end:
            main()
        return end.value.code or capsys.readouterr().out

    return run
