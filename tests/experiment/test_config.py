import os
import re
import shlex

import pytest
import torch
from hydra.core.override_parser.overrides_parser import OverridesParser
from jobs import ROOT, Command

import treeshift
from treeshift import InputError
from treeshift.experiment.config.schema import Config, ReorderConfig, validate
from treeshift.experiment.entry import compose


@pytest.fixture
def refusal(tiny, tmp_path):
    """The message with which a job is refused, before it has made a folder or begun a stage."""

    def refuse(*overrides, base=tiny):
        with pytest.raises(InputError) as caught:
            treeshift.train(*base, *overrides, f"cache_dir={tmp_path / 'cache'}", output_dir=tmp_path / "run")
        assert not (tmp_path / "run").exists()
        assert not (tmp_path / "cache").exists()
        assert "\n" not in str(caught.value)
        return str(caught.value)

    return refuse


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("ga.populaton=5", "ga.populaton: there is no such key"),
        ("+unknown=1", "unknown: there is no such key"),
        ("+method.unknown=1", "method.unknown: there is no such key"),
        ("+size.x=1", "size.x: there is no such key"),
        ("+size.rnn.hiden=1", "size.rnn.hiden: there is no such key"),
        ("target.text=-", "target.text=-: '-' is a pipe"),
        ("+input=a.conllu", "input: there is no such key"),
        ("+trainer.gpus=1", "trainer: 'gpus' is not a key"),
        ("ga.population=many", "ga.population=many: Input should be a valid integer"),
        ("ga.mutation_rate=1.5", "ga.mutation_rate=1.5: Input should be less than or equal to 1"),
        ("optimizer.rate=inf", "optimizer.rate=inf: Input should be a finite number"),
        ("batch_words=0", "batch_words=0: Input should be greater than 0"),
        ("trainer.devices=0", "trainer.devices=0: Input should be greater than 0"),
        ("trainer.num_nodes=2", "trainer.num_nodes=2: start one process a device"),
        ("+trainer.limit_train_batches=-1", "trainer: You have passed invalid value -1"),
        ("+trainer.accumulate_grad_batches=x", "trainer: accumulate_grad_batches=x: Input should be a valid integer"),
        ("targets=ja", "targets=ja: Input should be a list"),
        ("label=${absent}", "label: Interpolation key 'absent' not found"),
        ("target=False", "a group needs the name of an option"),
        ("target.test=.", ".: Is a directory"),
        ("encoder=lstm", "encoder=lstm: there is no such option. Choose from: rnn, selfatt"),
        ("encoder.name=lstm", "'lstm' is not one of the encoders"),
        ("ga.population=5,10", "'ga.population=5,10' has several values. Add -m"),
        ("ja", "'ja' is not a setting"),
        ("targets=[ja,hi]", "targets=[…] replaces target"),
        ("target.text=absent.conllu", "absent.conllu: No such file"),
        ("target.text=null", "the target has no text. Give target.text=FILE"),
        ("features=fasttext", "features=fasttext needs two .vec files"),
    ],
)
def test_a_wrong_setting_is_refused_before_any_work(refusal, override, message):
    assert refusal(override).startswith(message)


def test_an_unlisted_language_is_pointed_to_custom(refusal):
    assert refusal("target=eu").endswith("For any other language, give target=custom target.text=FILE")


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs a machine with no GPU")
def test_a_missing_gpu_is_refused(refusal):
    assert "torch finds no GPU" in refusal("trainer=ddp")


@pytest.mark.parametrize("path", ["tiếng Việt.conllu", "epoch=3.conllu", "a,b.conllu", 'it\'s "a" (1).conllu'])
def test_the_advice_on_quoting_works(refusal, path):
    [advised] = shlex.split(refusal(f"target.text={path}").rpartition(": ")[2])
    assert compose("train", [advised]).composed["target"]["text"] == path


def test_a_plugins_files_may_start_at_home_and_may_not_be_pipes(refusal, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    typed = ["method=grammar", "method.grammar='~/g'", "features=fasttext", "features.source_vectors='~/v'"]
    config = validate(compose("train", [*typed, "target.text='~draft.conllu'"]).composed, Config)
    assert (config.recipe.grammar, config.features.source_vectors) == (tmp_path / "g", tmp_path / "v")
    assert config.target.text.name == "~draft.conllu"
    os.mkfifo(tmp_path / "g")
    assert "is a pipe" in refusal(*typed)


@pytest.mark.parametrize(
    ("tags", "message"),
    [("_ _ _", "source.conllu, line 1: 'w' has no tag"), ("NN VB SYM", "does not share. It has: NN SYM VB")],
)
def test_a_source_without_the_targets_tags_is_refused(refusal, tmp_path, tags, message):
    source = tmp_path / "source.conllu"
    treeshift.write(
        [treeshift.Sentence.of(list("www"), tags.split()).with_tree([0, 1, 1], ["root", "obj", "obl"])], source
    )
    assert message in refusal(f"source.train={source}", "source.dev=null")


def test_language_codes_stay_text():
    composed = compose("train", ["source=no", "target=custom", "target.name=nan", "targets=[no]"]).composed
    config = validate(composed, Config)
    assert (config.source.name, composed["target"]["name"], config.targets) == ("no", "nan", ("no",))


@pytest.mark.parametrize(
    ("key", "rows", "message"),
    [
        ("target.text", [("NN", "_")], "2.*'NN', which the source does not share"),
        ("target.test", [("NOUN", "_")], "2.*has no HEAD"),
        ("source.train", [("NOUN", 0), ("NOUN", 3), ("NOUN", 2)], "3.*cycle"),
        ("source.dev", [("NOUN", 0), ("NOUN", 0)], "3.*second root"),
    ],
)
def test_a_bad_file_is_refused_by_line(tiny, tmp_path, key, rows, message):
    lines = (f"{word}\tw\t_\t{tag}\t_\t_\t{head}\tdep\t_\t_\n" for word, (tag, head) in enumerate(rows, 1))
    (tmp_path / "bad.conllu").write_text("# sent_id = s7\n" + "".join(lines))
    with pytest.raises(InputError, match=f"bad.conllu, line {message}") as caught:
        treeshift.train(*tiny, f"{key}={tmp_path / 'bad.conllu'}", output_dir=tmp_path / "run")
    assert "s7" in str(caught.value)
    assert not (tmp_path / "run").exists()


def test_a_missing_treebank_names_the_download_command(refusal, quick, release):
    assert "`treeshift download ko`" in refusal("target=ko", f"data.root={release}", base=quick)
    other = ("target=custom", "target.treebanks=[Wolof-WTB]", f"data.root={release}")
    assert "`treeshift download Wolof-WTB`" in refusal(*other, base=quick)


def test_the_command_ends_in_one_line_and_leaves_no_run(tmp_path):
    assert Command("train", "seed=-1", cwd=tmp_path).wait() == (
        1,
        "error: seed=-1: Input should be greater than or equal to 0\n",
    )
    assert not list(tmp_path.glob("outputs/*/*"))


@pytest.mark.parametrize("job", ["train", "reorder"])
def test_help_lists_groups_and_keys(job):
    shown = Command(job, "--help").succeed()
    assert all(text in shown for text in (f"Usage: treeshift {job}", "encoder: rnn, selfatt", "mutation_rate"))


@pytest.mark.parametrize("page", ["configuration.md", "sweeps.md"])
def test_the_manuals_commands_are_accepted(page):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8").replace("\\\n", "")
    commands = re.findall(r"^(?:python|srun|torchrun).* (train|reorder)\.py (?:-m )?(.*)", text, re.MULTILINE)
    assert commands
    for job, line in commands:
        overrides = OverridesParser.create().parse_overrides(shlex.split(line, comments=True))
        first = [
            f"{one.key_or_group}={next(one.sweep_string_iterator())}" if one.is_sweep_override() else one.input_line
            for one in overrides
        ]
        validate(compose(job, first).composed, {"train": Config, "reorder": ReorderConfig}[job])
