"""Project English trees across parallel text."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TextIO

import typer
from typer import Argument, Option

from treeshift.cli.options import (
    ENCODER,
    AlignerName,
    Device,
    Encoder,
    English,
    Language,
    LinkFile,
    Model,
    Output,
    PackFile,
    Raw,
    SkipChecks,
    Target,
)
from treeshift.cli.output import emit, emit_text
from treeshift.runtime.errors import InputError
from treeshift.runtime.files import atomic, refuse_to_overwrite, refuse_to_share_a_pipe
from treeshift.runtime.process import tune_process
from treeshift.treebank.sentence import Sentence

if TYPE_CHECKING:
    from treeshift.projection.pipeline import Projection

FirstWord = Annotated[
    int | None,
    Option(min=0, max=1, metavar="N", help="The number of a sentence's first word, if the file leaves it unclear."),
]


def project(
    english: English,
    target: Target,
    output: Output = None,
    language: Language = None,
    pack: PackFile = None,
    raw: Raw = False,
    english_model: Model = None,
    aligner: AlignerName = "encoder",
    encoder: Encoder = ENCODER,
    links: LinkFile = None,
    pseudo_links: Annotated[
        Path | None, Option(metavar="FILE", help="Like --links, for the lines that `treeshift rewrite` wrote.")
    ] = None,
    write_links: Annotated[
        Path | None, Option(metavar="FILE", help="Also write the word links, a line for each pair.")
    ] = None,
    min_coverage: Annotated[
        float,
        Option(
            min=0,
            max=1,
            metavar="SHARE",
            help="Leave out trees with a smaller share of their arcs from English. For training, use 0.5.",
        ),
    ] = 0,
    no_rules: Annotated[bool, Option("--no-rules", help="Let trees break UD's universal rules.")] = False,
    skip_checks: SkipChecks = False,
    device: Device = "auto",
) -> None:
    """Give translations the trees of their English originals.

    Example: treeshift project en.conllu hi.txt -l hi -o hi.conllu
    """
    from tqdm import tqdm

    from treeshift.projection import pipeline
    from treeshift.projection.config import ProjectionConfig
    from treeshift.projection.inputs import ParallelText, SentenceFile, choose_pack
    from treeshift.projection.rules.packs import read_pack

    if sum(map(bool, (links, pseudo_links, aligner != "encoder"))) > 1:
        raise InputError("give just one of --aligner, --links and --pseudo-links")
    if write_links == Path("-"):
        raise InputError("--write-links needs a file. Standard output is for the trees")
    if output and write_links and output.resolve() == write_links.resolve():
        raise InputError(f"{output}: the trees and the links need a file each")
    pack = choose_pack(language, pack)
    if pseudo_links and not pack:
        raise InputError("--pseudo-links needs the pack with which E′ was written")
    inputs = ParallelText(
        english=SentenceFile(english),
        translations=SentenceFile(target, raw),
        english_model=english_model,
        aligner=aligner,
        encoder=encoder,
        links=links or pseudo_links,
        links_count_pseudo=bool(pseudo_links),
        device=device,
    )
    for path in filter(None, (output, write_links)):
        refuse_to_overwrite(path, [*inputs.files, *filter(None, [pack])])
    language_pack = read_pack(pack) if pack else None
    config = ProjectionConfig(check_text=not skip_checks, ud_rules=not no_rules)
    inputs.check(config)
    if inputs.runs_a_network:
        tune_process()
    projections = pipeline.project(inputs.pairs(config), inputs.make_aligner(), language_pack, config)
    counts: Counter[str] = Counter()
    with ExitStack() as stack:
        draft = stack.enter_context(atomic(write_links)) if write_links else None
        link_file = stack.enter_context(draft.open("w", encoding="utf-8")) if draft else None
        shown = tqdm(projections, "Projecting", unit=" pairs", leave=False, disable=None)
        emit(_trees(shown, min_coverage, link_file, counts), output)
    typer.echo("; ".join(f"{outcome}: {count}" for outcome, count in counts.items()), err=True)


def _trees(
    projections: Iterable[Projection], min_coverage: float, link_file: TextIO | None, counts: Counter[str]
) -> Iterator[Sentence]:
    from treeshift.projection.filtering import is_kept
    from treeshift.projection.pairs import format_links

    counts["Trees written"] = 0
    for projection in projections:
        if link_file:
            print(format_links(projection.english_links), file=link_file)
        if is_kept(projection, min_coverage):
            counts["Trees written"] += 1
            yield projection.tree
        else:
            counts[f"pairs left out for {'low coverage' if projection.tree else 'an empty side'}"] += 1


def rewrite(
    english: English,
    target: Target,
    output: Output = None,
    language: Language = None,
    pack: PackFile = None,
    raw: Raw = False,
    english_model: Model = None,
    conllu: Annotated[bool, Option("--conllu", help="Write trees, with each word's origin in MISC.")] = False,
    skip_checks: SkipChecks = False,
) -> None:
    """Write English in the target's shape (E′), to read or to align.

    Example: treeshift rewrite en.conllu hi.txt -l hi
    """
    from treeshift.projection.alignment.aligners import as_line
    from treeshift.projection.config import ProjectionConfig
    from treeshift.projection.inputs import ParallelText, SentenceFile
    from treeshift.projection.pairs import batched
    from treeshift.projection.rules import rewriting
    from treeshift.projection.rules.packs import pack_path, read_pack

    if not (pack or language):
        raise InputError("give --language or --pack. `treeshift pack new` drafts a pack")
    path = pack_path(str(pack or language))
    language_pack = read_pack(path)
    inputs = ParallelText(
        english=SentenceFile(english), translations=SentenceFile(target, raw), english_model=english_model
    )
    if output:
        refuse_to_overwrite(output, [*inputs.files, path])
    pairs = inputs.pairs(ProjectionConfig(check_text=not skip_checks))
    rewritten = (one for batch in batched(pairs, 50_000) for one in rewriting.rewrite(batch, language_pack))
    if conllu:
        emit((pseudo.annotated() for pseudo in rewritten if pseudo.tree), output)
    else:
        emit_text((f"{as_line(pseudo.tree)}\n" for pseudo in rewritten), output)


def aer(
    gold: Annotated[Path, Argument(metavar="GOLD", help="The right links: 3-5 if sure, 3?5 if possible.")],
    system: Annotated[Path, Argument(metavar="SYSTEM", help="The links to score.")],
    unaligned: Annotated[
        Path | None, Option(metavar="FILE", help="For partial gold: JSON lines of the words that have no partner.")
    ] = None,
    gold_from: FirstWord = None,
    system_from: FirstWord = None,
) -> None:
    """Score word links against gold links, by alignment error rate.

    Example: treeshift aer gold.links found.links
    """
    from treeshift.projection.alignment.evaluation import find_bases, read_gold, score_links
    from treeshift.projection.pairs import read_links, shifted

    refuse_to_share_a_pipe(filter(None, (gold, system, unaligned)))
    expected, found = read_gold(gold, unaligned), list(read_links(system))
    if len(expected) != len(found):
        raise InputError(f"{gold} has {len(expected)} lines, but {system} has {len(found)}")
    if not any(line.links for line in expected):
        raise InputError(f"{gold}: the file has no links")
    gold_from, system_from = find_bases(expected, found, gold_from, system_from)
    if gold_from != system_from:
        typer.echo(f"Words are counted from {gold_from} in {gold}, and from {system_from} in {system}.", err=True)
    scores = score_links(expected, (shifted(line.links, gold_from - system_from) for line in found))
    typer.echo(f"AER {scores.aer:.2f}  precision {scores.precision:.2f}  recall {scores.recall:.2f}")
