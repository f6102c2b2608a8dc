"""The distilling job: save a small student of a built parser."""

from collections.abc import Sequence
from pathlib import Path

from treeshift.annotation.corrected import read_corrected
from treeshift.experiment.jobs.drafting import parse_resumably
from treeshift.experiment.jobs.folders import CARD, LEARNT
from treeshift.parsing import storage
from treeshift.parsing.parser import Parser
from treeshift.recipes.pooling.distillation import DistillationConfig, distilled
from treeshift.reporting.card import student_card
from treeshift.runtime.errors import InputError
from treeshift.runtime.files import write_text
from treeshift.training.context import Context
from treeshift.treebank.sentence import Sentence


def check_folder(folder: Path) -> None:
    """Refuse to save a student over anything but an empty folder."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder}: this already holds something, which would be lost. Name a new folder")


def save_student(teacher: Parser, model: Path, text: Sequence[Sentence], trees: Path | None, folder: Path) -> None:
    """Distil the parser that was loaded from `model`. Without `trees`, those that its run learnt from are used."""
    if not teacher.reader:
        raise InputError(f"{model}: only a model from `treeshift build` or experiment=pool can be distilled")
    if not text:
        raise InputError("the text has no sentences")
    if not trees and (model.parent / LEARNT).is_file():
        trees = model.parent / LEARNT
    corrected = read_corrected(trees).checked if trees else []
    context = Context(device=teacher.device)
    parses = list(parse_resumably(teacher, text, context.cache))
    student = distilled(teacher, parses, corrected, DistillationConfig(), context)
    check_folder(folder)
    storage.save(student, folder)
    teachers_card = (model / CARD).read_text(encoding="utf-8") if (model / CARD).is_file() else ""
    write_text(folder / CARD, student_card(sum(map(len, text)), len(corrected), teachers_card))
