"""Undo what a spreadsheet, or typing in one, does to the rows of a sentence."""

import re

_QUOTED_CELL = re.compile(r'"(?<![^\t\n]")((?:[^"\t\n]|"")*)"(?![^\t\n])')
# Forms and lemmas may be anything, so only quotes where a clean file has none prove that a spreadsheet added them.
_PROOF_OF_QUOTING = re.compile(
    r"""
      ^"\#[^\t\n]*"\t*$                                        # a comment
    | ^[^\#\t\n][^\t\n]*\t"\w+"\t*$                            # the tag of two columns
    | ^"?[\d.-]+"?\t(?:[^\t\n]*\t){2}
      (?: "\w+"\t | (?:[^\t\n]*\t){2}"\w+[=\[] )               # UPOS, or FEATS
    """,
    re.MULTILINE | re.VERBOSE,
)


def undo_spreadsheet(lines: list[str], padded: bool) -> list[str]:
    """Return a sentence's lines without a spreadsheet's quotes, and without spaces around cells.

    `padded` says that a line of tabs borders them, which is how a spreadsheet saves a blank line.
    """
    text = "\n".join(lines)
    cells = _QUOTED_CELL.findall(text) if '"' in text else []
    if cells and (_PROOF_OF_QUOTING.search(text) or (padded and any('"' in cell or "," in cell for cell in cells))):
        text = _QUOTED_CELL.sub(lambda cell: cell[1].replace('""', '"'), text)
        lines = text.split("\n")
    if _has_space_beside_tab(text):
        lines = [line if line.startswith("# ") else _strip_cells(line) for line in lines]
    return lines


def _strip_cells(row: str) -> str:
    return "\t".join(cell.strip(" ") for cell in row.split("\t"))


def _has_space_beside_tab(text: str) -> bool:
    first_tab = text.find("\t")  # most rows have no space at all, which is far quicker to see
    return text.find(" ", max(first_tab - 1, 0)) >= 0 and (" \t" in text or "\t " in text)
