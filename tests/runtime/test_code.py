"""Each program runs in a process of its own on a copy of the package, which the test edits."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import treeshift


@pytest.fixture
def site(tmp_path):
    shutil.copytree(
        Path(treeshift.__file__).parent, tmp_path / "treeshift", ignore=shutil.ignore_patterns("__pycache__")
    )
    return tmp_path


def run(program, site):
    env = os.environ | {"PYTHONPATH": str(site)}
    return subprocess.run([sys.executable, "-c", program], env=env, text=True, capture_output=True, check=True).stdout


def append(path, text):
    path.write_text(path.read_text(encoding="utf-8") + text, encoding="utf-8")


def test_a_digest_follows_what_a_module_imports_and_nothing_else(site):
    (site / "mine.py").write_text("def stage():\n    import helper\n")
    (site / "helper.py").write_text(
        "from treeshift.projection import pipeline\nfrom treeshift.parsing import (\n storage)\n"
    )
    program = "import mine, treeshift.runtime.code as code; print(code.code_digest('mine'))"
    seen = [run(program, site)]
    read = ("treebank/batching.py", "parsing/encoders/rnn.py", "projection/rules/languages/en.yaml", "../helper.py")
    for name in read:
        append(site / "treeshift" / name, "\n# edited\n")
        seen.append(run(program, site))
    assert len(set(seen)) == len(seen)
    append(site / "treeshift/reporting/dashboard.py", "\n# edited\n")
    assert run(program, site) == seen[-1]


def test_compiled_code_follows_an_edit_to_a_function_in_another_file(site):
    header = "from treeshift.runtime.compiling import compiled\n"
    (site / "outer.py").write_text(
        f"{header}from inner import value\n@compiled\ndef twice():\n    return 2 * value()\n"
    )
    for value in (1, 20):
        (site / "inner.py").write_text(f"{header}@compiled\ndef value():\n    return {value}\n")
        assert run("import outer; print(outer.twice())", site) == f"{2 * value}\n"
    assert list(site.glob("__pycache__/outer.twice*.nbi"))
