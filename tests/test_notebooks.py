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


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.ipynb")), ids=lambda path: path.stem)
def test_a_notebook_is_kept_without_outputs_and_runs(path, tmp_path, monkeypatch):
    monkeypatch.setenv("TREESHIFT_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("PLOTLY_RENDERER", "plotly_mimetype")
    (tmp_path / "docs").symlink_to(FOLDER.parent / "docs")
    (tmp_path / "notebooks").mkdir()
    notebook = nbformat.read(path, as_version=4)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    nbclient.execute(notebook, cwd=tmp_path / "notebooks", timeout=600)
    kind, count = SHOWN[path.stem]
    assert sum(kind in output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])) >= count
