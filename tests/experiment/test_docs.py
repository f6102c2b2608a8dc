"""Run each page's commands and Python, in order, on the sample with tiny networks."""

import importlib
import re
import shlex
import shutil
from dataclasses import replace

import pytest
from jobs import ROOT, SAMPLE, Command, read_json

import treeshift
from treeshift.experiment import entry
from treeshift.training.parser_module import ParserModule

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
JOBS = re.compile(r"python (train|reorder)\.py|treeshift (train|reorder|similarity)")
# These need a server, a GPU or a cluster, or start many processes; other tests run them as far as is possible here.
ONLY_COMPOSED = re.compile(r"trainer=ddp|hydra/launcher")
NOT_RUN = re.compile(r"treeshift (download|workspace)|--update")
# A page that reports on runs does not make them.
RUNS_FIRST = {"dashboards.md": "python train.py -m method=baseline,cursor output_dir=runs"}


def blocks(page, language):
    found = re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)
    return [text for name, text in found if name == language]


def commands(page):
    lines = "".join(blocks(page, "")).replace("\\\n", " ").splitlines()
    ours = [line for line in lines if re.match(r"treeshift |python (train|reorder)\.py", line)]
    return [line for line in ours if not NOT_RUN.search(line)]


@pytest.fixture
def desk(tmp_path, monkeypatch, slices, release, tiny_encoder):
    """A working folder with every file that the pages name."""
    for name in ("tagged.conllu", "tiếng Việt.conllu"):
        shutil.copy(slices / "ja-text.conllu", tmp_path / name)
    shutil.copy(slices / "ja-test.conllu", tmp_path / "gold.conllu")
    shutil.copy(slices / "ja-test.conllu", tmp_path / "new.conllu")
    shutil.copy(slices / "ja-test.conllu", tmp_path / "old.conllu")
    english = treeshift.read(SAMPLE / "en-train.conllu")[:20]
    treeshift.write(english, tmp_path / "en.conllu")
    for name in ("en.txt", "hi.txt", "xx.txt", "new.txt", "stories.txt"):
        (tmp_path / name).write_text("".join(" ".join(tree.forms) + "\n" for tree in english), encoding="utf-8")
    for name in ("wiki.en.vec", "wiki.de.vec"):
        (tmp_path / name).write_text("2 2\nthe 1 0\na 0 1\n", encoding="utf-8")
    (tmp_path / "de.txt").write_text("0 1\n1 0\n", encoding="utf-8")
    shutil.copytree(tiny_encoder, tmp_path / "FacebookAI/xlm-roberta-base")  # a folder is tried before the hub
    shutil.copytree(release, tmp_path / "ud")
    shutil.copytree(release / "UD_Hebrew-HTB", tmp_path / "ud/UD_German-GSD")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def run(line, desk, quick, small_pool):
    arguments = shlex.split(line, comments=True)[1:]
    if arguments[0] == "build":
        arguments += [f"--set={setting}" for setting in small_pool]
    if job := JOBS.match(line):
        # A sweep is cut to its first value of each number.
        overrides = [re.sub(r"(=[\d.]+),[\d.,]+$", r"\1", argument) for argument in arguments[1:]]
        if ONLY_COMPOSED.search(line):
            entry.compose("train", [override for override in overrides if override != "-m"])
            return
        small = [
            *quick[1:],
            "trainer.max_epochs=1",
            "optimizer.min_batches=1",
            "lm.max_epochs=1",
            *["features.layers=[2]"] * ("=best" in line),
            *small_pool * ("=pool" in line),
        ]
        arguments = [job[1] or job[2], *overrides, *small]
    Command(*arguments, cwd=desk, env={"TREESHIFT_DATA": str(desk / "ud"), "TREESHIFT_CACHE": "cache"}).succeed()
    if arguments[0] == "suggest":
        annotate(desk / arguments[-1])


def annotate(file):
    """Do as a linguist who accepts all that is suggested."""
    text = file.read_text(encoding="utf-8")
    if file.suffix == ".tsv":
        text = re.sub(r"(?m)^([^\t]+)\t(\t\t.*\t(\w+))$", r"\1\t\3\2", text)
    file.write_text(re.sub(r"# treeshift_draft.*\n", "", text), encoding="utf-8")


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)], ids=lambda page: page.name)
def test_a_pages_commands_and_python_work(page, desk, quick, small_pool):
    for line in filter(None, [RUNS_FIRST.get(page.name), *commands(page)]):
        run(line, desk, quick, small_pool)
    for code in blocks(page, "python"):
        exec(code, {})
    if page.name == "your-language.md":
        learnt = read_json(desk / "runs/fo/details.json")["trained_on"]
        assert (learnt["listed_words"] > 50, learnt["corrected_trees"]) == (True, 10)


@pytest.mark.parametrize("page", ["formats.md", "api.md"])
def test_a_pages_python_works(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TREESHIFT_CACHE", "cache")
    exec("".join(blocks(ROOT / "docs" / page, "python")), {})


@pytest.fixture
def follow(tmp_path, monkeypatch):
    """Puts the files that the page on architecture shows where Python and Hydra will find them."""
    page = ROOT / "docs/architecture.md"
    for code in blocks(page, "python"):
        if place := re.match(r"# src/(treeshift/.*)/(\w+\.py)", code):
            package, folder = importlib.import_module(place[1].replace("/", ".")), tmp_path / place[1]
            folder.mkdir(parents=True)
            (folder / place[2]).write_text(code, encoding="utf-8")
            monkeypatch.setattr(package, "__path__", [*package.__path__, str(folder)])
    for text in blocks(page, "yaml"):
        file = tmp_path / text.partition("\n")[0].removeprefix("# ")
        file.parent.mkdir(parents=True)
        file.write_text(text, encoding="utf-8")
    return f"hydra.searchpath=[file://{tmp_path / 'conf'}]"


def test_the_example_of_a_new_method_works(follow, tiny, slices, tmp_path):
    treeshift.reorder(*tiny, follow, "method=mirror", output_dir=tmp_path / "run")
    mirrored, original = treeshift.read(tmp_path / "run/reordered.conllu"), treeshift.read(slices / "en-train.conllu")
    assert mirrored[0].forms == original[0].forms[::-1]
    assert "test/uas" in treeshift.train(*tiny, follow, "method=mirror", output_dir=tmp_path / "trained")


@pytest.mark.parametrize("more", [[], ["experiment=paper", "features=tags", "size=small", "trainer.max_epochs=1"]])
def test_the_example_of_a_new_encoder_works(follow, more, tiny, slices, tmp_path):
    treeshift.train(
        *tiny, follow, "method=baseline", "encoder=cnn", "encoder.width=5", *more, output_dir=tmp_path / "run"
    )
    parser = replace(treeshift.load(tmp_path / "run/model"), exact=True)
    assert parser.members[0].network.architecture.encoder.width == 5
    assert parser.parse(treeshift.read(slices / "ja-test.conllu")) == treeshift.read(
        tmp_path / "run/predictions.conllu"
    )


def test_the_example_of_a_recipe_in_a_notebook_works(tmp_path, monkeypatch):
    (code,) = [code for code in blocks(ROOT / "docs/architecture.md", "python") if not code.startswith("# src/")]
    monkeypatch.setenv("TREESHIFT_CACHE", str(tmp_path))
    batches = ParserModule.training_batches
    monkeypatch.setattr(ParserModule, "training_batches", lambda *arguments: batches(*arguments)[:1])  # for speed
    names = {}
    exec(code, names)
    assert "obj: before" in names["outcome"].artifacts["grammar.yaml"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
