"""What treeshift is timed against. Each runs in a process of its own, which treeshift's tuning does not reach."""

import json
import sys
import tempfile
import warnings
from functools import partial
from pathlib import Path

import torch
from timing import ROOT, command, seconds
from torch import nn

EARLIER = "8637600"  # a commit whose encoder runs through transformers, in bf16 or fp32

# SuPar's names for the paper's RNN-Graph parser, with its own defaults for the optimiser.
SUPAR = {
    "encoder": "lstm", "n_lstm_layers": 3, "n_lstm_hidden": 300, "n_arc_mlp": 512, "n_rel_mlp": 128,
    "embed": None, "n_embed": 300, "n_pretrained": 0, "feat": ["tag"], "n_feat_embed": 50,
    "lr": 2e-3, "mu": 0.9, "nu": 0.9, "eps": 1e-12, "weight_decay": 0, "decay": 0.75, "decay_steps": 5000,
    "buckets": 32, "tree": True, "proj": False, "punct": False, "partial": False,
    "amp": False, "checkpoint": False, "build": True,
}  # fmt: skip


def export_earlier(folder: Path) -> None:
    """Put the earlier commit's package in a folder for PYTHONPATH."""
    folder.mkdir()
    for tree, place in {"src/treeshift": "treeshift/", "conf": "treeshift/conf/"}.items():
        command("git", "-C", ROOT, "archive", f"--prefix={place}", "-o", folder / "tree.tar", f"{EARLIER}:{tree}")
        command("tar", "-xf", folder / "tree.tar", "-C", folder)


@torch.inference_mode()
def printed_algorithm(lengths_file: str, population=10, generations=10, every=10) -> float:
    """Seconds for the LM calls of Algorithm 1 as printed, one a sentence and generation. All else is free.

    Every tenth sentence is timed, and the time scaled up.
    """
    lengths = json.loads(Path(lengths_file).read_bytes())
    embedding, lstm, output = nn.Embedding(18, 50), nn.LSTM(50, 100, 2, batch_first=True), nn.Linear(100, 18)

    def score(lengths):
        for length in lengths:
            tags = torch.randint(18, (population, length + 2))
            for _ in range(generations + 1):
                states, _ = lstm(embedding(tags[:, :-1]))
                output(states).log_softmax(-1).gather(2, tags[:, 1:, None]).sum(1)

    score(lengths[:50])
    return seconds(partial(score, lengths[::every])) * len(lengths) / len(lengths[::every])


def supar(train: str, dev: str) -> dict[str, float]:
    """Seconds for one epoch, and for parsing the training file into another."""
    from supar import BiaffineDependencyParser

    warnings.simplefilter("ignore")
    torch.load = partial(torch.load, weights_only=False)  # it reopens the pickle that it has just saved
    settings = SUPAR | {"train": train, "dev": dev, "test": dev}
    with tempfile.TemporaryDirectory() as folder:
        parser = BiaffineDependencyParser.build(str(Path(folder, "model")), **settings)
        output = str(Path(folder, "parsed"))
        return {
            "train": seconds(partial(parser.train, **settings, batch_size=2000, epochs=1, verbose=False)),
            "parse": seconds(partial(parser.predict, train, pred=output, tree=True, proj=False, verbose=False)),
        }


if __name__ == "__main__":
    print(json.dumps({"algorithm": printed_algorithm, "supar": supar}[sys.argv[1]](*sys.argv[2:])))
