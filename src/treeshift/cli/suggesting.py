"""Suggest what to annotate next."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

import treeshift
from treeshift.annotation.words import suggest_words
from treeshift.cli.options import Device, ModelFolder, Output, RawOrTokenised, Texts, Trees
from treeshift.cli.output import emit
from treeshift.runtime.errors import InputError
from treeshift.runtime.files import refuse_to_overwrite
from treeshift.runtime.process import tune_process
from treeshift.text.documents import files_in, running_text, stream_documents
from treeshift.text.drafts import as_draft, is_checked, was_draft
from treeshift.text.learning import learn_splitter
from treeshift.text.word_list import WordList
from treeshift.text.word_tables import read_word_list, write_suggestions
from treeshift.treebank.sentence import Sentence

if TYPE_CHECKING:
    from treeshift.parsing.parser import Parser

app = typer.Typer(help="Choose the words to list, or the sentences to correct.", no_args_is_help=True)

Count = Annotated[int, Option("-n", min=1, metavar="N", help="How many.")]


@app.command()
def words(
    texts: Texts,
    output: Annotated[Path, Option("--output", "-o", metavar="FILE", help="The list to fill in: .tsv or .csv.")],
    count: Count = 100,
    model: Annotated[Path | None, Option(metavar="DIR", help="Show its guesses, and skip the words it has.")] = None,
    raw: RawOrTokenised = None,
    device: Device = "auto",
) -> None:
    """Write a list of common words. Fill in upos or gloss, and give it to build as --words.

    Example:

    \b
      treeshift suggest words stories.txt -o words.tsv
    """
    refuse_to_overwrite(output, [*files_in(texts), *filter(None, [model])])
    if _has_content(output) and read_word_list(output):
        raise InputError(f"{output}: this list is already filled in, and would be lost. Name another file")
    parser = _load(model, device) if model else None
    listed = parser.reader.word_list if parser and parser.reader else WordList()
    tagger = parser.parse if parser and not parser.needs_tags else None
    suggestions = suggest_words(read_for(parser, texts, raw), count, listed, tagger)
    write_suggestions(suggestions, output)
    typer.echo(f"Wrote {len(suggestions)} words to {output}. A guess counts only if you copy it into upos.", err=True)


@app.command()
def sentences(
    model: ModelFolder,
    texts: Texts,
    count: Count = 10,
    trees: Trees = None,
    output: Output = None,
    raw: RawOrTokenised = None,
    device: Device = "auto",
) -> None:
    """Write drafts of the sentences that are most worth correcting. Give them to build as --trees.

    Example:

    \b
      treeshift suggest sentences runs/fo/model stories.txt -o next.conllu
    """
    refuse_to_overwrite(output, files_in([model, *texts, *filter(None, [trees])]))
    if output and _has_content(output) and any(map(is_checked, treeshift.read(output))):
        raise InputError(f"{output}: it holds corrected sentences, which would be lost. Name another file")
    parser = _load(model, device)
    from treeshift.annotation.corrected import read_corrected
    from treeshift.annotation.sentences import suggest_sentences

    text = list(read_for(parser, texts, raw))
    done = [sentence for sentence in text if was_draft(sentence) and is_checked(sentence)]
    chosen = suggest_sentences(parser, text, count, done + (read_corrected(trees).checked if trees else []))
    drafts = parser.parse(chosen)
    emit((one if was_draft(one) else as_draft(one, tags_given=parser.needs_tags) for one in drafts), output)
    typer.echo(
        f"Chose {len(chosen)} sentences. If a draft is right as it is, delete its treeshift_draft line.", err=True
    )


def read_for(parser: "Parser | None", texts: list[Path], raw: bool | None) -> Iterator[Sentence]:
    """Read plain text as the parser's own was, unless `raw` says otherwise. With no parser, it is running text."""
    if raw is None:
        raw = parser is None or parser.splitter is not None
    splitter = parser.splitter if parser else None
    if raw and not splitter:
        splitter = learn_splitter(running_text(texts))
    return stream_documents(texts, raw=raw, splitter=splitter)


def _load(model: Path, device: str) -> "Parser":
    tune_process()
    return treeshift.load(model, device)


def _has_content(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > 0
