from pathlib import Path

import pytest

nbclient = pytest.importorskip("nbclient")
nbformat = pytest.importorskip("nbformat")

FOLDER = Path(__file__).parents[1] / "notebooks"
# What each must show: the kind of output, and how many at least.
SHOWN = {
    "reordering": ("image/svg+xml", 4),
    "analyses": ("application/vnd.plotly.v1+json", 7),
    "your_language": ("image/svg+xml", 1),
}


def test_the_notebooks_are_kept_without_outputs_and_run(tmp_path, monkeypatch):
    monkeypatch.setenv("TREESHIFT_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("PLOTLY_RENDERER", "plotly_mimetype")
    notebooks = {path.stem: nbformat.read(path, as_version=4) for path in sorted(FOLDER.glob("*.ipynb"))}
    joined = nbformat.v4.new_notebook()  # one kernel imports the libraries for all, and each gets a clean folder
    for name, notebook in notebooks.items():
        assert not any(cell.get("outputs") for cell in notebook.cells)
        (tmp_path / name / "notebooks").mkdir(parents=True)
        (tmp_path / name / "docs").symlink_to(FOLDER.parent / "docs")
        joined.cells += [nbformat.v4.new_code_cell(f"%reset -f\n%cd {tmp_path / name / 'notebooks'}"), *notebook.cells]
    nbclient.NotebookClient(joined, timeout=600).execute()
    for name, notebook in notebooks.items():
        kind, count = SHOWN[name]
        outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
        assert sum(kind in output.get("data", {}) for output in outputs) >= count, name
