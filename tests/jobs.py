"""Jobs in processes of their own, forked from a server that has imported the slow libraries once."""

import itertools
import json
import multiprocessing
import os
import pkgutil
import signal
import socket
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

ROOT = Path(__file__).parents[1]
SAMPLE = ROOT / "src" / "treeshift" / "sample"

_forks = multiprocessing.get_context("forkserver")
_forks.set_forkserver_preload(["warm"])


class Ended(NamedTuple):
    code: int
    output: str


class Command:
    """`treeshift ARGUMENTS`. With `kill_at=("module.function", n)`, SIGKILL comes at that function's nth call."""

    def __init__(self, *arguments, env=None, cwd=None, kill_at=None):
        descriptor, self.log = tempfile.mkstemp()
        os.close(descriptor)
        self.process = _forks.Process(target=_main, args=([*map(str, arguments)], env or {}, cwd, kill_at, self.log))
        with patch.dict(os.environ, PYTHONPATH=str(ROOT / "tests")):  # where the server finds `warm`
            self.process.start()

    def wait(self):
        self.process.join(600)
        self.process.kill()
        output = Path(self.log).read_text(encoding="utf-8")
        Path(self.log).unlink()
        return Ended(self.process.exitcode, output)

    def succeed(self):
        code, output = self.wait()
        assert code == 0, output
        return output


def _main(arguments, env, cwd, kill_at, log):
    from treeshift.cli import main

    with Path(log).open("w") as file:
        os.dup2(file.fileno(), 1)
        os.dup2(file.fileno(), 2)
    os.chdir(cwd or ".")
    os.environ |= {"GLOO_SOCKET_IFNAME": socket.if_indextoname(1), **env}  # loopback
    sys.argv = ["treeshift", *arguments]
    if kill_at:
        name, fatal_call = kill_at
        function, calls = pkgutil.resolve_name(name), itertools.count(1)

        def dying(*arguments, **options):
            if next(calls) == fatal_call:
                os.kill(os.getpid(), signal.SIGKILL)
            return function(*arguments, **options)

        patch(name, dying).start()
    main()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def read_json(path):
    return json.loads(path.read_bytes())


def weights(folder):
    return (folder / "model" / "model.safetensors").read_bytes()


def run_ids(folder):
    """The id of each offline W&B run at any depth."""
    return [run.name.split("-")[3] for run in folder.rglob("offline-run-*")]


def logged(folder):
    """Each key's values in the newest offline W&B run of a job."""
    newest = (folder / "wandb" / "latest-run").resolve()
    command = [sys.executable, "-m", "wandb", "leet", "history", str(newest), "--keys", "*", "--limit", "1000"]
    history = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    return {key: [row[key] for row in history["rows"] if key in row] for key in history["keys"]}
