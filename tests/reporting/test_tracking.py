import json
import multiprocessing
import subprocess
import sys
from unittest.mock import Mock

import pytest
from records import config_of, run
from trees import tree

from treeshift.reporting import workspace
from treeshift.reporting.tracking import Logging, Tracker
from treeshift.runtime.errors import InputError

RECORD = run(
    gold=[tree([2, 0, 2, 1], forms=["SECRET", "b", "c", "d"])],
    metrics={"similarity/before": -4.0, "similarity/after": -3.0, "cost/reorder": 1.0, "dev/uas": 5.0, "dev/las": 4.0},
)


def leet(command, folder, *options):
    arguments = [sys.executable, "-m", "wandb", "leet", command, str(folder / "wandb"), *options]
    return json.loads(subprocess.run(arguments, capture_output=True, check=True).stdout)


def logged_bytes(folder):
    return b"".join(path.read_bytes() for path in (folder / "wandb").rglob("*") if path.is_file())


@pytest.fixture(scope="module")
def logged(tmp_path_factory):
    """The folder of an offline run, and its history."""
    folder = tmp_path_factory.mktemp("run")
    with Tracker(Logging(), folder, RECORD.config) as tracker:
        print("SECRET")
        for point in RECORD.curves["fitness"]:
            tracker.point("ja/fitness", point)
        worker = multiprocessing.get_context("spawn").Process(
            target=tracker.point, args=("ja/parser", {"epoch": 1, "loss": 0.25})
        )
        worker.start()
        worker.join()
        tracker.record(RECORD, "ja/")
        tracker.summary({"dev/uas_mean": 5.0})
    return folder, leet("history", folder, "--keys", "*")


def series(history, key):
    return [row[key] for row in history["rows"] if key in row]


def test_values_are_read_back_from_an_offline_run(logged):
    _, history = logged
    assert series(history, "ja/fitness/best") == [-9, -8, -7]
    assert history["axes"]["ja/fitness/best"] == "ja/fitness/generation"
    assert series(history, "ja/parser/loss") == [0.25]
    assert series(history, "ja/distance/words_between") == [0, 2]
    assert series(history, "ja/distance/uas") == [RECORD.distances[name].uas for name in ("0", "2")]
    assert series(history, "ja/delta/after/obj") == [pytest.approx(1 / 3)]
    assert series(history, "ja/relation/uas/obj") == [RECORD.relations["obj"].uas]
    assert series(history, "dev/uas_mean") == [5]


def test_treebank_text_is_logged_only_on_request(logged, tmp_path):
    assert b"SECRET" not in logged_bytes(logged[0])
    with Tracker(Logging(text=True), tmp_path, RECORD.config) as tracker:
        tracker.record(RECORD)
    assert b"SECRET" in logged_bytes(tmp_path)


def test_a_job_goes_on_in_the_same_run(tmp_path):
    with pytest.raises(KeyboardInterrupt), Tracker(Logging(), tmp_path, RECORD.config):
        raise KeyboardInterrupt
    first = leet("summary", tmp_path)
    assert (first["exit_code"], first["config"]) == (1, {"resolved": RECORD.config})
    assert Tracker(Logging(), tmp_path, RECORD.config).arguments()["id"] == first["run_id"]
    assert Tracker(Logging(), tmp_path / "other", RECORD.config).arguments()["id"] != first["run_id"]


@pytest.mark.parametrize(
    ("chosen", "environment", "mode"),
    [
        ("offline", {}, "offline"),
        ("offline", {"WANDB_MODE": "online"}, "offline"),
        ("online", {}, "online"),
        ("online", {"WANDB_MODE": "offline"}, "offline"),
        ("offline", {"WANDB_SWEEP_ID": "s", "WANDB_RUN_ID": "agents"}, "online"),
        ("offline", {"WANDB_SWEEP_ID": "s", "WANDB_RUN_ID": "agents", "WANDB_MODE": "offline"}, "offline"),
    ],
)
def test_only_the_user_or_an_agent_goes_online(tmp_path, monkeypatch, chosen, environment, mode):
    monkeypatch.delenv("WANDB_MODE")
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    arguments = Tracker(Logging(mode=chosen), tmp_path, config_of(targets=["zh", "ja"])).arguments()  # starts no run
    assert arguments["mode"] == mode
    assert (arguments["id"] == "agents") == ("project" not in arguments) == ("WANDB_SWEEP_ID" in environment)
    assert (arguments["group"], arguments["tags"]) == ("cursor/zh+ja/rnn-graph", ["cursor", "zh", "ja", "rnn-graph"])


@pytest.fixture
def mock_init(monkeypatch):
    """Stands in for `wandb.init`, and raises the error that `refusals` holds for a run's id."""
    import wandb

    def start(**arguments):
        if error := init.refusals.get(arguments["id"], init.refusals.get("any")):
            raise error
        return Mock(id=arguments["id"], dir="wandb/run/files")

    init = Mock(side_effect=start, refusals={}, errors=wandb.errors)
    monkeypatch.setattr(wandb, "init", init)
    return init


def test_a_deleted_run_is_replaced_by_a_new_one(tmp_path, mock_init):
    def start():
        with Tracker(Logging(mode="online"), tmp_path, RECORD.config):
            return mock_init.call_args.kwargs["id"]

    deleted = start()
    mock_init.refusals[deleted] = mock_init.errors.CommError("Run initialization has timed out")
    replacement = start()
    assert deleted != replacement == start()


@pytest.mark.parametrize("error", ["UsageError", "AuthenticationError", "CommError"])
def test_a_failed_start_is_one_line_and_keeps_the_id(tmp_path, mock_init, error):
    tracker = Tracker(Logging(mode="online"), tmp_path, RECORD.config)
    with tracker:
        first = tracker.arguments()["id"]
    mock_init.refusals["any"] = getattr(mock_init.errors, error)("no way in.")
    with pytest.raises(InputError, match=r"W&B did not start: no way in\. .*logger=offline"), tracker:
        pass
    assert tracker.arguments()["id"] == first


def test_a_failed_upload_does_not_fail_the_job(tmp_path, mock_init, caplog):
    mock_init.side_effect = [Mock(id="a", dir="run/files", finish=Mock(side_effect=mock_init.errors.CommError("down")))]
    with Tracker(Logging(mode="online"), tmp_path, RECORD.config):
        pass
    assert "wandb sync run" in caplog.text


def test_no_logger_needs_no_wandb(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "wandb", None)
    with Tracker(Logging(mode="none", text=True), tmp_path, RECORD.config) as tracker:
        tracker.point("fitness", {"generation": 0, "best": 1})
        tracker.record(RECORD)
    assert not list(tmp_path.iterdir())


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_the_workspaces_panels_show_keys_that_are_logged(logged):
    pytest.importorskip("wandb_workspaces")
    built = workspace.build("someone", "treeshift", "ja")
    panels = {panel.title: panel for section in built.sections for panel in section.panels}
    fitness, distance, cost = (
        panels[title] for title in ("Fitness", "Accuracy by arc distance", "Accuracy against cost")
    )
    wanted = [fitness.x, *fitness.y, distance.x, *distance.y, cost.x.name, cost.y.name, *panels["Similarity M"].metrics]
    wanted += [panels[title].metrics[0] for title in ("δ before", "δ after", "Accuracy by relation")]
    assert set(wanted) <= set(logged[1]["keys"])
    assert "config:resolved.value.ga.population" in built._to_model().model_dump_json()


def test_a_refused_workspace_is_one_line():
    import wandb

    refusing = Mock(save=Mock(side_effect=wandb.errors.UsageError("no API key")))
    with pytest.raises(InputError, match="did not save the workspace: no API key"):
        workspace.save(refusing)


def test_a_workspace_names_its_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "wandb_workspaces", None)
    monkeypatch.setitem(sys.modules, "wandb_workspaces.reports.v2", None)
    with pytest.raises(InputError, match=r"\[workspaces\]"):
        workspace.build("someone", "treeshift")
