"""Train, search, parse and resume on each visible GPU set-up, compare the results with the CPU's, and print speeds.

It needs no network and no treebank: the text is the bundled sample, and the encoder has XLM-R's shape but random
weights. The exit status is the number of checks that failed.
"""

import argparse
import json
import logging
import sys
import tempfile
import time
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from importlib.resources import files
from itertools import cycle
from pathlib import Path

import numpy as np
import pytorch_lightning as pl
import torch
from safetensors.torch import load_file

import treeshift
from treeshift.lm.model import LMConfig
from treeshift.parsing.parser import Parser
from treeshift.reordering import genetic
from treeshift.runtime.cache import Cache
from treeshift.runtime.devices import own_random_state
from treeshift.runtime.process import tune_process
from treeshift.training.context import Context
from treeshift.training.fitting import fit_tag_model
from treeshift.treebank.arrays import TreeArrays, Vocabulary

SAMPLE = Path(str(files("treeshift") / "sample"))
ENCODER = "features.model={encoder} features.layers={layers}"

# Between them, they reach every kind of network, decoder and feature that runs on a GPU.
JOBS = {
    "baseline": "method=baseline",
    "cursor": "method=cursor_ensemble method.gamma=0.3",
    "selfatt-stack": "method=baseline encoder=selfatt decoder=stack",
    "lagrarelax": "method=lagrarelax target.wals.adposition=1",
    # A random encoder would be dropped as unfamiliar with the target.
    "best": f"experiment=best {ENCODER} method.self_training=1 method.ensemble.familiarity_range=[-9,-8]",
    "fine-tuning": f"method=baseline features=pretrained features.fine_tune=true {ENCODER}",
}

# Devices draw different dropout masks, so their trainings differ as two seeds do.
LOSS_TOLERANCE, UAS_TOLERANCE = 0.2, 10
MIN_AGREEMENT = 0.995  # of one model's arcs, or orders, in fp32 on both devices
RESUMED_TOLERANCE = 0.01  # a GPU adds gradients up in no fixed order


@dataclass(frozen=True)
class Scale:
    sentences: int  # of the sample's files, for the comparisons
    words: int  # for the speeds
    encoder: dict[str, int]
    layers: str
    overrides: tuple[str, ...]
    timed_size: str


FULL = Scale(
    sentences=1000,
    words=100_000,
    encoder={"vocab_size": 250_002},  # the other defaults are those of XLM-R base
    layers="[6,7,8]",
    overrides=("batch_words=300", "trainer.max_epochs=3", "lm.max_epochs=5"),
    timed_size="paper",
)
TINY = Scale(
    sentences=10,
    words=200,
    encoder={"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16},
    layers="[1]",
    overrides=("size.rnn.hidden=8", "trainer.max_epochs=2", "lm.max_epochs=1", "optimizer.min_batches=2"),
    timed_size="small",
)


@dataclass(frozen=True)
class SetUp:
    name: str
    overrides: tuple[str, ...]
    device: str | None = None
    """Where it searches and parses. A set-up without one differs from another in training alone."""


CPU = SetUp("CPU", ("trainer=cpu",), "cpu")


def gpu_set_ups() -> list[SetUp]:
    """Return each model of GPU on its own, the first in the other precisions, and all GPUs under DDP."""
    count = torch.cuda.device_count()
    first_of_model = {torch.cuda.get_device_name(index): index for index in reversed(range(count))}
    return [
        *(SetUp(name, ("trainer=gpu", f"trainer.devices=[{i}]"), f"cuda:{i}") for name, i in first_of_model.items()),
        *(SetUp(f"GPU 0, {name}", ("trainer=gpu", f"trainer.precision={name}")) for name in ("32-true", "16-mixed")),
        SetUp(f"DDP on {count}", ("trainer=ddp",)),
    ]


class Interruption(pl.Callback):
    """Notes each epoch that starts in a file, and fails the first time that the second does."""

    def __init__(self, file: str) -> None:
        self.file = Path(file)

    def on_train_epoch_start(self, trainer: pl.Trainer, module: pl.LightningModule) -> None:
        if trainer.is_global_zero:
            self.file.write_text(f"{self.file.read_text()}{trainer.current_epoch}")
            if self.file.read_text() == "01":
                raise InterruptedError


Finding = tuple[bool, str]


class Bench:
    """Each check returns whether it passed, and what it found."""

    def __init__(self, scale: Scale, folder: Path) -> None:
        self.scale, self.folder = scale, folder
        names = ("en-train", "en-dev", "ja-text", "ja-test")
        self.sample = {name: treeshift.read(SAMPLE / f"{name}.conllu")[: scale.sentences] for name in names}
        self.corpus = varied(self.sample["en-train"], scale.words)
        for name, sentences in (self.sample | {"corpus": self.corpus}).items():
            treeshift.write(sentences, folder / f"{name}.conllu")
        self.sentences = [sentence for sentences in self.sample.values() for sentence in sentences]
        write_encoder(self.sentences, scale.encoder, folder / "encoder")

    def overrides(self, job: str, set_up: SetUp) -> list[str]:
        data = {"source.train": "en-train", "source.dev": "en-dev", "target.text": "ja-text", "target.test": "ja-test"}
        return [
            *("source=custom", "target=custom", *(f"{key}={self.folder / name}.conllu" for key, name in data.items())),
            *("logger=none", "trainer.enable_progress_bar=false", f"cache_dir='{self.folder / set_up.name}'"),
            *(part.format(encoder=self.folder / "encoder", layers=self.scale.layers) for part in JOBS[job].split()),
            *(key for key in self.scale.overrides if not key.startswith("lm.") or job == "cursor"),
            *set_up.overrides,
        ]

    def train(self, job: str, set_up: SetUp, *more: str, name: str = "") -> Path:
        """Return the folder of a job's run, which is made only once."""
        folder = self.folder / "runs" / set_up.name / (name or job)
        if not (folder / "metrics.json").exists():
            treeshift.train(*self.overrides(job, set_up), *more, output_dir=folder)
        return folder

    def training(self, job: str, set_up: SetUp) -> Finding:
        (loss, uas), (cpu_loss, cpu_uas) = (loss_and_uas(self.train(job, each)) for each in (set_up, CPU))
        passed = abs(loss / cpu_loss - 1) <= LOSS_TOLERANCE and abs(uas - cpu_uas) <= UAS_TOLERANCE
        return passed, f"mean loss {loss:.3f} (CPU {cpu_loss:.3f}), UAS {uas:.1f} ({cpu_uas:.1f})"

    def parsing(self, job: str, set_up: SetUp) -> Finding:
        """Parse with the model that the set-up trained: there and on the CPU, and all at once and one by one."""
        model = self.train(job, set_up) / "model"
        parser, on_cpu = treeshift.load(model, set_up.device), replace(treeshift.load(model, "cpu"), exact=True)
        parsed = parser.parse(self.sentences)
        as_cpu = agreement(parsed, on_cpu.parse(self.sentences))
        alone = agreement(parsed[::5], [parser.parse([sentence])[0] for sentence in self.sentences[::5]])
        passed = alone == 1 and (as_cpu >= MIN_AGREEMENT or set_up.device == "cpu")  # a CPU need not take fp32
        return passed, f"{as_cpu:.2%} of arcs as on the CPU in fp32, {alone:.2%} as when parsed alone"

    def resuming(self, set_up: SetUp) -> Finding:
        epochs = self.folder / "epochs.txt"
        epochs.write_text("")
        callback = (f"+callbacks.stop._target_={Path(__file__).stem}.Interruption", f"+callbacks.stop.file={epochs}")
        with suppress(InterruptedError, torch.multiprocessing.ProcessRaisedException):
            self.train("baseline", set_up, *callback, name="resumed")
        runs = self.train("baseline", set_up, *callback, name="resumed"), self.train("baseline", set_up)
        resumed, unbroken = (weights(run) for run in runs)
        distance = float((resumed - unbroken).norm() / unbroken.norm())
        passed = epochs.read_text().startswith("011") and distance <= RESUMED_TOLERANCE
        return passed, f"weights {distance:.2%} from an unbroken run's"

    def search(self, set_up: SetUp) -> Finding:
        """Time the search as a job runs it, and compare its orders with those of the CPU in fp32."""
        trees, model = self.trees_and_tag_model
        search = partial(genetic.search, config=genetic.GeneticConfig(), seed=1)
        few = trees.select(np.arange(len(self.sample["en-train"])))
        expected = search(few, model.cpu()).trees
        differs = search(few, model.to(set_up.device)).trees.origins != expected.origins
        same = 1 - np.logical_or.reduceat(differs, expected.offsets[:-1]).mean()
        speed = words_a_second(self.corpus, partial(search, trees, model, quantised=set_up.device == "cpu"))
        return same >= MIN_AGREEMENT, f"{speed}, {same:.2%} of orders as on the CPU in fp32"

    def training_speed(self, set_up: SetUp) -> Finding:
        """Time the whole call, as `make bench` does."""
        return True, words_a_second(self.corpus, partial(self.one_epoch, set_up))

    def one_epoch(self, set_up: SetUp) -> Path:
        corpus = (f"source.train={self.folder / 'corpus.conllu'}", "trainer.max_epochs=1", "optimizer.min_batches=1")
        return self.train("baseline", set_up, f"size={self.scale.timed_size}", "batch_words=2000", *corpus, name="long")

    def parsing_speed(self, set_up: SetUp) -> Finding:
        return True, parsing_speed(treeshift.load(self.one_epoch(CPU) / "model", set_up.device), self.corpus)

    def encoder_speed(self, set_up: SetUp) -> Finding:
        parser = treeshift.load(self.train("best", CPU) / "model", set_up.device)
        return True, parsing_speed(parser, self.corpus[: len(self.corpus) // 2])

    @cached_property
    def trees_and_tag_model(self):
        trees = TreeArrays.of_trees(self.corpus, Vocabulary.of(self.sentences))
        context = Context(device=torch.device("cpu"), cache=Cache(self.folder / "lm"), progress_bar=False)
        text = TreeArrays.of_text(self.sample["ja-text"], trees.vocabulary)
        return trees, fit_tag_model(text, LMConfig(max_epochs=5), context)[0]


def varied(sentences: Sequence[treeshift.Sentence], words: int) -> list[treeshift.Sentence]:
    """Repeat the sentences with a fifth of their tags drawn anew, since the search scores no prefix twice."""
    rng, tags, corpus = np.random.default_rng(0), [tag for sentence in sentences for tag in sentence.upos], []
    for sentence in cycle(sentences):
        upos = tuple(tags[rng.integers(len(tags))] if rng.random() < 0.2 else tag for tag in sentence.upos)
        corpus.append(replace(sentence, upos=upos, comments=()))
        words -= len(sentence)
        if words <= 0:
            break
    return corpus


def write_encoder(sentences: Sequence[treeshift.Sentence], sizes: dict[str, int], folder: Path) -> None:
    """Save a random XLM-R, whose tokenizer cuts the sentences' words into pieces of six characters."""
    from transformers import XLMRobertaConfig, XLMRobertaModel, XLMRobertaTokenizer
    from transformers.utils.logging import disable_progress_bar

    forms = {f"▁{form}" for sentence in sentences for form in sentence.forms}
    pieces = sorted({form[start : start + 6] for form in forms for start in range(0, len(form), 6)})
    vocabulary = [(piece, -1.0) for piece in ("<s>", "<pad>", "</s>", "<unk>", "<mask>", *pieces)]
    XLMRobertaTokenizer(vocab=vocabulary).save_pretrained(folder)
    config = XLMRobertaConfig(**{"vocab_size": len(vocabulary), "max_position_embeddings": 514} | sizes)
    disable_progress_bar()
    with own_random_state():
        XLMRobertaModel(config).save_pretrained(folder)


def loss_and_uas(run: Path) -> tuple[float, float]:
    """Return the mean of the loss over all epochs of all stages, and the test score."""
    curves = json.loads((run / "details.json").read_bytes())["curves"].values()
    losses = [point["loss"] for curve in curves for point in curve if "loss" in point]
    return float(np.mean(losses)), json.loads((run / "metrics.json").read_bytes())["test/uas"]


def weights(run: Path) -> torch.Tensor:
    return torch.cat([weight.flatten() for _, weight in sorted(load_file(run / "model/model.safetensors").items())])


def agreement(parsed: Sequence[treeshift.Sentence], others: Sequence[treeshift.Sentence]) -> float:
    ours, theirs = ([arc for s in side for arc in zip(s.heads, s.deprels, strict=True)] for side in (parsed, others))
    return float(np.mean([one == other for one, other in zip(ours, theirs, strict=True)]))


def parsing_speed(parser: Parser, sentences: Sequence[treeshift.Sentence]) -> str:
    parser.parse(sentences[:200])  # loads the weights and the kernels
    return words_a_second(sentences, partial(parser.parse, sentences))


def words_a_second(sentences: Sequence[treeshift.Sentence], work: Callable[[], object]) -> str:
    start = time.perf_counter()
    work()
    return f"{sum(map(len, sentences)) / (time.perf_counter() - start):,.0f} words a second"


def row(work: str, set_up: SetUp, check: Callable[[], Finding]) -> bool:
    """Print a check's line, and return whether it passed. An error in it stops no other check."""
    start = time.perf_counter()
    try:
        passed, found = check()
    except Exception as error:
        traceback.print_exc()
        passed, found = False, repr(error)[:200]
    verdict = "ok" if passed else "FAILED"
    print(f"| {work} | {set_up.name} | {verdict} | {found} | {time.perf_counter() - start:.0f} s |", flush=True)
    return passed


def run(scale: Scale, set_ups: Sequence[SetUp], jobs: Sequence[str], folder: Path) -> int:
    """Print the table, and return the number of checks that failed."""
    bench, passed = Bench(scale, folder), []
    print("| Work | Set-up | Check | Found | Took |\n| --- | --- | --- | --- | --: |")
    for set_up in set_ups:
        checks = {}
        for job in jobs if set_up.device else ["baseline"]:
            checks[f"{job}, training"] = partial(bench.training, job)
            if set_up.device:
                checks[f"{job}, parsing"] = partial(bench.parsing, job)
        checks["Resuming"] = bench.resuming
        passed += [row(work, set_up, partial(check, set_up)) for work, check in checks.items()]
    for set_up in dict.fromkeys([CPU, *set_ups]):
        checks = {"One epoch": bench.training_speed}
        if set_up.device:
            checks |= {"Search": bench.search, "Parsing on tags": bench.parsing_speed}
            checks["Parsing with the encoder"] = bench.encoder_speed
        passed += [row(work, set_up, partial(check, set_up)) for work, check in checks.items()]
    return passed.count(False)


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--jobs", nargs="+", choices=JOBS, default=list(JOBS), help="the trainings to compare")
    options.add_argument("--rehearse", action="store_true", help="run the checks on the CPU alone, at a tiny size")
    arguments = options.parse_args()
    if not arguments.rehearse and not torch.cuda.is_available():
        options.error("torch finds no GPU. --rehearse runs the checks on the CPU")
    scale, set_ups = (TINY, [CPU]) if arguments.rehearse else (FULL, gpu_set_ups())
    logging.disable(logging.WARNING)
    tune_process()
    print(f"torch {torch.__version__}, {torch.get_num_threads()} CPU threads\n")
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(run(scale, set_ups, arguments.jobs, Path(folder)))


if __name__ == "__main__":
    main()
