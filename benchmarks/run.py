"""Time treeshift and its peers side by side on English-EWT, and print the tables of docs/performance.md.

Needs `treeshift download en ja`, or TREESHIFT_DATA, and an otherwise idle machine.
"""

import argparse
import importlib
import sys
import tempfile
import time
from pathlib import Path

from timing import Options

from treeshift.runtime.process import tune_process

# Modules of parts/. The first reports peak memory, in which Linux would count this process's if that were larger.
PARTS = ("encoder", "sharing", "search", "parser", "student", "starting")


def main() -> None:
    command_line = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    command_line.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)}; by default, all")
    command_line.add_argument("--supar", type=Path, help="a folder in which supar 1.1.4 is installed")
    command_line.add_argument("--spacy", type=Path, help="a Python that has spaCy and en_core_web_sm")
    command_line.add_argument("--student", type=Path, help="an English model from distill; by default, one is made")
    command_line.add_argument("--scale", type=float, default=1, help="a factor on the number of sentences")
    arguments = command_line.parse_args()
    parts = arguments.parts or PARTS
    if unknown := sorted(set(parts) - set(PARTS)):
        command_line.error(f"there is no part '{unknown[0]}'. Choose from: {', '.join(PARTS)}")
    if "parser" in parts and not arguments.supar:
        command_line.error("the part 'parser' needs --supar")
    tune_process()  # before any part imports torch
    for part in sorted(parts, key=PARTS.index):
        start = time.perf_counter()
        with tempfile.TemporaryDirectory() as folder:
            options = Options(Path(folder), arguments.scale, arguments.supar, arguments.spacy, arguments.student)
            importlib.import_module(f"parts.{part}").run(options)
        print(f"\n({part}: {time.perf_counter() - start:.0f} s)", file=sys.stderr)


if __name__ == "__main__":
    main()
