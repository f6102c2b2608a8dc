"""A table as CSV, Markdown or LaTeX. In each, users' text stays text."""

import csv
import io
import re
from collections.abc import Callable

from treeshift.reporting.render.blocks import Cell, Table

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_LATEX = str.maketrans(
    {symbol: f"\\{symbol}" for symbol in "&%$#_{}"}
    | {symbol: f"{{{symbol}}}" for symbol in "[]*"}  # at the start of a row, `\\` would take these for its own
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "±": r"$\pm$", "†": r"$\dagger$", "α": r"$\alpha$"}
    | {"‡": r"$\ddagger$", "…": r"\ldots{}"}
)


def to_csv(table: Table) -> str:
    """Return the table as CSV, in which every number has a column of its own."""
    rows = [*table.rows, *table.footer]
    fields = [
        (index, name)
        for index in range(len(table.columns))
        for name in dict.fromkeys(name for row in rows for name in row[index].numbers) or [""]
    ]

    def text(content: str) -> str:
        return f"'{content}" if content.startswith(_FORMULA_STARTS) else content  # or a spreadsheet would run it

    def value(cell: Cell, name: str) -> str | float:
        return round(cell.numbers[name], 4) if name in cell.numbers else "" if name else text(cell.text)

    headings = [text(f"{_short(str(table.columns[index]))} {name}".strip()) for index, name in fields]
    lines = [[value(row[index], name) for index, name in fields] for row in rows]
    if marks := {cell.mark for row in rows for cell in row if cell.mark}:  # a number cannot carry one
        headings.append("Note")
        for line, row in zip(lines, rows, strict=True):
            own = tuple(mark for mark in marks if any(cell.mark == mark for cell in row))
            line.append(" ".join(note for note in table.notes if note.startswith(own)))
    output = io.StringIO()
    csv.writer(output, lineterminator="\n").writerows([headings, *lines])
    return output.getvalue()


def to_markdown(table: Table) -> str:
    """Return the table as Markdown, with its notes below."""

    def text(content: str) -> str:
        return re.sub(r"[\\`*_\[\]<>|&~$]", lambda match: _markdown_escape(match[0]), " ".join(content.split()))

    def cell(one: Cell) -> str:
        content = str(one) if one.numbers else text(str(one))
        return f"**{content}**" if one.tone == "best" else content

    scored = {column.group for column in table.columns if not column.kind}  # these need naming only once
    lines = [
        [
            text(column.title if column.group in scored and column.kind else _short(str(column)))
            for column in table.columns
        ],
        ["--:" if numeric else "---" for numeric in table.numeric],
        *(map(cell, row) for row in table.rows),
        *([f"**{cell(name)}**", *map(cell, rest)] for name, *rest in table.footer),
    ]
    grid = "".join(f"| {' | '.join(line)} |\n" for line in lines)
    return f"{grid}\n{text(table.note)}\n" if table.note else grid


def to_latex(table: Table) -> str:
    """Return the table as a `tabular` for the booktabs package."""

    def text(content: str) -> str:
        return " ".join(content.split()).translate(_LATEX)

    def cell(one: Cell) -> str:
        content = rf"\textbf{{{text(one.text)}}}" if one.tone == "best" else text(one.text)
        content += text(one.mark)
        if one.aside:
            content += rf" {{\scriptsize {text(one.aside)}}}"
        return content.replace("-", "$-$") if one.numbers else content

    def row(cells: list[str]) -> str:
        return " & ".join(cells) + r" \\"

    alignment = "".join("r" if numeric else "l" for numeric in table.numeric)
    lines = [f"% {' '.join(table.note.split())}"] if table.note else []
    lines += [rf"\begin{{tabular}}{{{alignment}}}", r"\toprule"]
    if table.groups:
        lines.append(row([rf"\multicolumn{{{span}}}{{c}}{{{text(group)}}}" for group, span in table.groups]))
    lines.append(row([text(column.title) for column in table.columns]))
    for part in filter(None, (table.rows, table.footer)):
        lines += [r"\midrule", *(row(list(map(cell, cells))) for cells in part)]
    return "\n".join([*lines, r"\bottomrule", r"\end{tabular}", ""])


FORMATS: dict[str, Callable[[Table], str]] = {".csv": to_csv, ".md": to_markdown, ".tex": to_latex}


def _short(heading: str) -> str:
    return heading.removesuffix(": UAS / LAS")


def _markdown_escape(symbol: str) -> str:
    """Escape a symbol. HTML's become entities, since not every renderer takes a backslash before them."""
    return {"<": "&lt;", ">": "&gt;", "&": "&amp;"}.get(symbol, f"\\{symbol}")
