import pytest
from jobs import Command, logged, read_json

import treeshift

USERS_MODULE = """\
import pathlib, pytorch_lightning as pl

class Callback(pl.Callback):
    def __init__(self, file):
        self.file = pathlib.Path(file)

    def on_train_end(self, trainer, module):
        self.file.write_text(" ".join(trainer.callback_metrics))
"""


def test_a_users_callback_runs_and_lightnings_own_log_to_the_run(tiny, tmp_path):
    (tmp_path / "my.py").write_text(USERS_MODULE)
    own = ("+callbacks.mine._target_=my.Callback", "+callbacks.mine.file=seen.txt", "callbacks=learning_rate")
    Command("train", *tiny, *own, "method=baseline", "logger=offline", "output_dir=run", cwd=tmp_path).succeed()
    assert {"loss", "dev_las", "dev_uas"} <= set((tmp_path / "seen.txt").read_text().split())
    assert any(key.startswith("baseline/steps/lr") for key in logged(tmp_path / "run"))


def test_early_stopping_and_a_users_checkpoints_work(tiny, tmp_path):
    keep = (
        f"+callbacks.keep={{_target_:pytorch_lightning.callbacks.ModelCheckpoint,monitor:dev_las,dirpath:{tmp_path}}}"
    )
    stop = ("callbacks=early_stopping", "+callbacks.early_stopping.min_delta=100", "trainer.max_epochs=9")
    treeshift.train(*tiny, "method=baseline", keep, *stop, output_dir=tmp_path / "run")
    assert len(read_json(tmp_path / "run/details.json")["curves"]["baseline"]) == 4
    assert len(list(tmp_path.glob("*.ckpt"))) == 1


@pytest.mark.parametrize(
    ("override", "cause"),
    [
        ("+callbacks.x._target_=absent.Callback", "callbacks.x: .*absent"),
        ("+callbacks.x._target_=builtins.dict", "is not a pytorch_lightning.Callback"),
        ("+callbacks.x._target_=pytorch_lightning.callbacks.EarlyStopping", "callbacks.x: .*monitor"),
        ("+callbacks.x.patience=1", "give its class"),
    ],
)
def test_a_wrong_callback_is_refused(tiny, tmp_path, override, cause):
    with pytest.raises(treeshift.InputError, match=cause):
        treeshift.train(*tiny, override, output_dir=tmp_path)
