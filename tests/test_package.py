import os
import re
import shutil
import subprocess
import sys
import tomllib
import zipfile
from importlib import metadata
from pathlib import Path

import pytest
from packaging.requirements import Requirement

ROOT = Path(__file__).parents[1]
FOLDERS = {"src/treeshift": "treeshift", "conf": "treeshift/conf"}


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built from a copy, since building leaves folders behind."""
    copy = tmp_path_factory.mktemp("checkout")
    for folder in FOLDERS:
        shutil.copytree(ROOT / folder, copy / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, copy)
    subprocess.run([sys.executable, "-m", "build", "--wheel", "--no-isolation", copy], check=True)
    with zipfile.ZipFile(next(copy.glob("dist/*.whl"))) as archive:
        yield archive


def test_the_wheel_holds_every_module_and_data_file(wheel):
    wanted = {
        f"{package}/{path.relative_to(ROOT / folder).as_posix()}"
        for folder, package in FOLDERS.items()
        for path in (ROOT / folder).rglob("[!.]*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    assert {name for name in wheel.namelist() if name.startswith("treeshift/")} == wanted


def test_the_wheel_builds_outside_the_checkout(wheel, tmp_path):
    wheel.extractall(tmp_path / "site")
    program = (
        "import treeshift.cli, treeshift.conf; print(treeshift.__file__, treeshift.conf.__file__); treeshift.cli.main()"
    )
    (tmp_path / "text.txt").write_text("Hon las bókina. Hann svav.", encoding="utf-8")
    pool = ["source.languages=[]", "source.extra=['${treeshift.sample:en-dev.conllu}']", "features.models=[]"]
    settings = [*pool, "size.rnn.hidden=8", "trainer.max_epochs=1", "optimizer.min_batches=1", "cache_dir=cache"]
    job = ["text.txt", "--language", "fo", "-o", "run", *(f"--set={setting}" for setting in settings)]
    command = [sys.executable, "-c", program, "build", *job]
    env = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    ended = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
    assert ended.returncode == 0, ended.stderr
    assert ended.stdout.count(str(tmp_path / "site")) == 2
    assert str(tmp_path / "site") in (tmp_path / "run" / "config.yaml").read_text(encoding="utf-8")
    assert (tmp_path / "run" / "report.html").is_file()
    assert "# text = Hann svav." in (tmp_path / "run" / "parsed.conllu").read_text(encoding="utf-8")


def licences(requirements):
    """The licence that each package declares, in the whole tree below these requirements."""
    found, seen, pending = {}, set(), list(map(Requirement, requirements))
    while pending:
        requirement = pending.pop()
        package = metadata.metadata(requirement.name)
        classifiers = [line for line in package.get_all("Classifier", []) if line.startswith("License")]
        stated = package.get("License", "").strip().partition("\n")[0]  # the rest may be bundled libraries' notices
        found[package["Name"]] = package.get("License-Expression") or " ".join([*classifiers, stated])
        for extra in {"", *requirement.extras}:
            if (package["Name"], extra) not in seen:
                seen.add((package["Name"], extra))
                needs = map(Requirement, package.get_all("Requires-Dist", []))
                pending += [need for need in needs if not need.marker or need.marker.evaluate({"extra": extra})]
    return found


def test_the_base_install_has_no_gpl_dependency():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    base = licences(project["dependencies"])
    assert len(base) > len(project["dependencies"])
    assert not {name for name, licence in base.items() if re.search("GPL|General Public", licence)}
