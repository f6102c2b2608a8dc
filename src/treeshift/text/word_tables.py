"""Word lists as TSV or CSV: written for a spreadsheet, and read as they come back from one."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from treeshift.runtime.errors import InputError
from treeshift.runtime.files import user_path, write_parts
from treeshift.text.word_list import Entry, WordList
from treeshift.treebank.lines import display_name, numbered_lines
from treeshift.treebank.sentence import BLANK, UPOS, error_at

_HEADINGS = {
    **dict.fromkeys(("form", "word", "token"), "form"),
    **dict.fromkeys(("upos", "pos", "tag", "tags", "part of speech"), "upos"),
    **dict.fromkeys(("gloss", "meaning", "translation"), "gloss"),
}
_DELIMITERS = "\t;,"
_TOP = 20  # lines in which the headings are looked for
_TAG_SEPARATOR = re.compile(r"[\s,;/|]+")
# What a spreadsheet would take for a formula, a number, a date or a truth value, or would strip of its apostrophe.
_NOT_PLAIN_TEXT = re.compile(r"[=+\-@#'＝＋－＠].*|(?=.*\d)\S+( \S+){0,2}|(?i:true|false)", re.DOTALL)
_FAILED_FORMULA = re.compile(r"#(NAME\?|VALUE!|REF!|ERROR!|DIV/0!)|Err:5\d\d")
# In TSV, a quote that does not enclose its cell is part of the text.
_TAB_CELL = re.compile(r'(?<![^\t\n])(?:(?P<quoted>"(?:[^"\t]|"")*")(?![^\t\n])|"[^\t\n]*)')

Row = tuple[int, list[str]]


class Suggestion(NamedTuple):
    """A word for the user to fill in."""

    form: str
    frequency: int
    example: str
    guess: str = ""


def write_suggestions(suggestions: Iterable[Suggestion], path: str | Path) -> None:
    """Write the list to fill in: as CSV if the name ends in `.csv`, else as TSV."""
    path, table = user_path(path), io.StringIO()
    writer = csv.writer(table, delimiter="," if path.suffix.lower() == ".csv" else "\t", lineterminator="\n")
    writer.writerow(["form", "upos", "gloss", "count", "example", "guess"])
    for form, frequency, example, guess in suggestions:
        writer.writerow([_as_text(form), "", "", frequency, _as_text(" ".join(example.split())), _as_text(guess)])
    text = table.getvalue()
    write_parts(path, [text if text.isascii() else f"\ufeff{text}"])  # Excel sees UTF-8 only by this mark


def read_word_list(path: str | Path) -> WordList:
    """Read forms with their tags and glosses. Other columns, and rows that were not filled in, are passed over."""
    name, lines = display_name(path), [line for _, line in numbered_lines(path)]
    if not any(map(str.strip, lines)):
        raise InputError(f"{name}: the word list is empty")
    rows = _rows(name, lines, _delimiter(lines))
    start = next((index for index, (_, cells) in enumerate(rows[:_TOP]) if _columns(cells)), None)
    if start is None:
        if rows and {"form", "upos"} & {cell.lower() for cell in rows[0][1]} and not set(UPOS) & set(rows[0][1]):
            raise error_at(name, rows[0][0], None, "the headings need 'form', and 'upos' or 'gloss'")
        return WordList.of(_without_headings(name, rows))
    headings = rows[start][1]
    columns, entries = _columns(headings), []
    for number, cells in rows[start + 1 :]:
        if any(cells[len(headings) :]) and "\t" not in lines[number - 1]:
            raise error_at(name, number, None, "more cells than headings. Put quotes around a cell that holds a list")
        if cells != headings:
            form, tags, gloss = (_cell(cells, columns.get(column)) for column in ("form", "upos", "gloss"))
            entries.append(_entry(name, number, form, tags, gloss))
    return WordList.of(entries)


def _as_text(cell: str) -> str:
    return f"'{cell}" if _NOT_PLAIN_TEXT.fullmatch(cell) else cell


def _cell(cells: Sequence[str], column: int | None) -> str:
    """Return a cell without the apostrophe that `_as_text` gave it, which some spreadsheets keep and some take off."""
    cell = cells[column] if column is not None and column < len(cells) else ""
    return cell[1:] if cell.startswith("'") and _NOT_PLAIN_TEXT.fullmatch(cell[1:]) else cell


def _delimiter(lines: Sequence[str]) -> str:
    """Return the one that parts the headings, else the one that the most lines have."""
    for line in lines[:_TOP]:
        for delimiter in _DELIMITERS:
            if _columns([cell.strip(' "') for cell in line.split(delimiter)]):
                return delimiter
    return max(_DELIMITERS, key=lambda delimiter: sum(delimiter in line for line in lines) * (1 + (delimiter == "\t")))


def _rows(name: str, lines: Sequence[str], delimiter: str) -> list[Row]:
    """Return the rows that are not empty, each with the number of its first line."""
    text = "\n".join(lines)
    if delimiter == "\t":
        text = _TAB_CELL.sub(lambda cell: cell["quoted"] or '"{}"'.format(cell[0].replace('"', '""')), text)
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=delimiter != "\t", strict=True)
    rows, number = [], 1
    try:
        for cells in reader:
            if any(cells := [cell.strip() for cell in cells]):
                rows.append((number, cells))
            number = reader.line_num + 1
    except csv.Error as error:
        raise error_at(name, number, None, f"a cell's quotes are not closed where it ends ({error})") from None
    return rows


def _columns(cells: Sequence[str]) -> dict[str, int]:
    """Return where each known heading stands, if this is the row of headings. Our own names outrank their synonyms."""
    names = [cell.lstrip("# ").lower() for cell in cells]
    columns = {column: names.index(heading) for heading, column in reversed(_HEADINGS.items()) if heading in names}
    return columns if "form" in columns and len(columns) > 1 else {}


def _without_headings(name: str, rows: Sequence[Row]) -> list[Entry]:
    """The form comes first. Of the next two columns, one that mostly holds tags has the tags, and the other glosses."""
    if all(len(cells) == 1 for _, cells in rows):
        cause = "a word list needs a form and then a tag or a gloss, with a tab, a comma or a semicolon between"
        raise error_at(name, rows[0][0] if rows else 1, None, cause)

    def tag_share(column: int) -> float:
        cells = [cell for _, row in rows if (cell := _cell(row, column))]
        return sum(not _unknown_tags(cell) for cell in cells) / max(1, len(cells))

    tag_column, gloss_column = (2, 1) if tag_share(2) > tag_share(1) else (1, 2)
    has_tags = tag_share(tag_column) >= 0.5
    entries = []
    for number, cells in rows:
        tags, gloss = _cell(cells, tag_column), _cell(cells, gloss_column)
        is_gloss = not tags.isupper() if _unknown_tags(tags) else not has_tags and not tags.isupper()
        if tags and not gloss and (is_gloss or (_unknown_tags(tags) and not has_tags)):
            tags, gloss = "", tags
        entries.append(_entry(name, number, _cell(cells, 0), tags, gloss))
    return entries


def _tags(cell: str) -> list[str]:
    return [tag for tag in _TAG_SEPARATOR.split(cell.upper()) if tag not in ("", BLANK, "-", "?")]


def _unknown_tags(cell: str) -> list[str]:
    return [tag for tag in _tags(cell) if tag not in UPOS]


def _entry(name: str, number: int, form: str, tags: str, gloss: str) -> Entry:
    entry = Entry(form, tuple(_tags(tags)), None if gloss == BLANK else " ".join(gloss.split()))
    if _unknown_tags(tags):
        raise error_at(name, number, None, f"'{tags}' is not a UPOS tag. The tags are {', '.join(UPOS)}")
    if (entry.tags or entry.gloss) and not form:
        raise error_at(name, number, None, "the row has a tag or a gloss, but no form")
    for cell in (form, gloss):
        if _FAILED_FORMULA.fullmatch(cell):
            cause = f"a spreadsheet took a cell for a formula, and left {cell}. Type it again after an apostrophe"
            raise error_at(name, number, None, cause)
    return entry
