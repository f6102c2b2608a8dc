"""What a report is made of: tables, charts and drawings. All their text is plain, and is escaped on the way out."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from html import escape
from itertools import groupby
from typing import Any, ClassVar, Self

from markupsafe import Markup

GREY, BLUE, ORANGE, GREEN, RED, INK = "#8d96a5", "#2563eb", "#e8890c", "#0d9373", "#d92d3a", "#1c2433"
PALETTE = (BLUE, ORANGE, GREEN, "#8b5cf6", "#db2777", "#0ea5c6", "#7c8a12", "#92400e", "#f472b6", "#1e3a8a", "#84cc16")
FONT = "system-ui, -apple-system, 'Segoe UI', 'Liberation Sans', sans-serif"

Trace = dict[str, Any]


@dataclass(frozen=True)
class Cell:
    text: str = ""
    numbers: dict[str, float] = field(default_factory=dict)  # a CSV column each; the first one sorts the table
    aside: str = ""
    tone: str = ""  # "best", "gain" or "loss"
    mark: str = ""  # refers to a note

    def __str__(self) -> str:
        return f"{self.text}{self.mark} {self.aside}".strip()


@dataclass(frozen=True)
class Column:
    title: str
    group: str = ""
    kind: str = ""  # "gain", "paper" and "cost" columns can be hidden

    def __str__(self) -> str:
        return f"{self.group}: {self.title}" if self.group else self.title


@dataclass(frozen=True)
class Table:
    block: ClassVar = "table"
    title: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[Cell]]
    footer: Sequence[Sequence[Cell]] = ()  # means, which stay below when the rows are sorted
    notes: dict[str, str] = field(default_factory=dict)  # each sentence, and the kind of column that it explains

    @property
    def note(self) -> str:
        kinds = {"", *(column.kind for column in self.columns)}
        return " ".join(sentence for sentence, kind in self.notes.items() if kind in kinds)

    @property
    def groups(self) -> list[tuple[str, int]]:
        """The upper row of headings, each with the columns that it spans. Empty for a table that needs none."""
        groups = [(group, len(list(same))) for group, same in groupby(column.group for column in self.columns)]
        return groups if any(group for group, _ in groups) else []

    @property
    def numeric(self) -> list[bool]:
        return [any(row[index].numbers for row in [*self.rows, *self.footer]) for index in range(len(self.columns))]

    @property
    def wide(self) -> bool:
        return len(self.columns) > 2

    def with_one_name_column(self) -> Self:
        """Return the table with its first column as small print in its second, so that one column names each row."""
        rows = [[replace(name, aside=context.text), *rest] for context, name, *rest in self.rows]
        return replace(self, columns=self.columns[1:], rows=rows)

    def without(self, kinds: Collection[str] = ()) -> Self:
        """Return the table without these kinds of column, and without the empty ones."""
        kept = [
            index
            for index, column in enumerate(self.columns)
            if not set(column.kind.split()) & set(kinds) and any(row[index].text for row in [*self.rows, *self.footer])
        ]
        rows, footer = ([[row[index] for index in kept] for row in part] for part in (self.rows, self.footer))
        return replace(self, columns=[self.columns[index] for index in kept], rows=rows, footer=footer)


@dataclass(frozen=True)
class Chart:
    """A Plotly figure as plain data, which is far quicker to build than Plotly's objects."""

    block: ClassVar = "chart"
    title: str
    note: str
    traces: Sequence[Trace]
    x: dict[str, Any]
    y: dict[str, Any]
    wide: bool = False
    layout: dict[str, Any] = field(default_factory=dict)

    @property
    def least_width(self) -> int:
        """The pixels that the labels of the x axis need. In a narrower window the chart scrolls."""
        labels = self.x.get("categoryarray", ())
        each = 18 if self.x.get("tickangle") else 8 + 6 * max(map(len, labels), default=0)
        return 80 + each * len(labels)

    @property
    def figure(self) -> dict[str, Any]:
        """The figure, for `plotly.io.show` or `plotly.graph_objects.Figure`."""
        layout = {
            "xaxis": self.x,
            "yaxis": self.y,
            "height": 380 if self.wide else 320,
            "margin": {"l": 10, "r": 10, "t": 10, "b": 10},
            "font": {"family": FONT, "size": 12, "color": "#4b5565"},
            "legend": {"orientation": "h", "x": 0, "y": 1.01, "yanchor": "bottom"},
            "showlegend": sum(trace.get("showlegend", True) for trace in self.traces) > 1,
            "hoverlabel": {"namelength": -1},
            "plot_bgcolor": "white",
        }
        return {"data": list(self.traces), "layout": layout | self.layout}

    def show(self) -> None:
        """Show the chart in a notebook, or else in the browser."""
        import plotly.graph_objects as go

        go.Figure(self.figure).update_layout(title=literal(self.title), margin_t=90, height=440).show()


@dataclass(frozen=True)
class Drawings:
    block: ClassVar = "drawings"
    title: str
    note: str
    pictures: Sequence[Markup]
    wide: bool = False


Block = Table | Chart | Drawings


def literal(text: str) -> str:
    """Escape text for Plotly, which reads tags in its labels."""
    return escape(text, quote=False)


def axis(title: str = "", **options: Any) -> dict[str, Any]:
    """Return a Plotly axis in the page's style."""
    style = {"gridcolor": "#edf0f4", "zerolinecolor": "#c5cbd6", "automargin": True, "hoverformat": ".3~f"}
    return {"title": {"text": literal(title), "standoff": 8, "font": {"size": 12}}, **style, **options}


def categories(names: Sequence[str], title: str = "") -> dict[str, Any]:
    """Return an axis with a label for each of these names, in their order."""
    ordered = [literal(name) for name in names]
    slant = -45 if len(names) > 8 and max(map(len, names)) > 4 else 0
    order = {"type": "category", "categoryorder": "array", "categoryarray": ordered, "range": [-0.6, len(names) - 0.4]}
    return axis(title, **order, dtick=1, tickangle=slant, showgrid=False, hoverformat="")


def dots(name: str, points: Sequence[tuple[Any, Any]], colour: str, symbol: str = "circle", **options: Any) -> Trace:
    marker = {"color": colour, "size": 9, "symbol": symbol, "line": {"width": 1.5 if "open" in symbol else 0}}
    return (
        _trace(name, points) | {"type": "scatter", "mode": "markers", "marker": marker, "cliponaxis": False} | options
    )


def line(name: str, points: Sequence[tuple[Any, Any]], colour: str, **options: Any) -> Trace:
    style = {"line": {"color": colour, "width": 2}, "marker": {"size": 5}}
    return _trace(name, points) | {"type": "scatter", "mode": "lines+markers", **style, **options}


def bars(name: str, points: Sequence[tuple[Any, Any]], colour: str, **options: Any) -> Trace:
    return _trace(name, points) | {"type": "bar", "marker": {"color": colour}, **options}


def stems(spans: Sequence[tuple[str, float, float]]) -> Trace:
    """Return a faint upright line for each category, from one value to another."""
    points = [(name, value) for name, start, end in spans for value in (start, end, None)]
    return line("", points, "#cfd5df", mode="lines", showlegend=False, hoverinfo="skip")


def _trace(name: str, points: Sequence[tuple[Any, Any]]) -> Trace:
    return {
        "name": literal(name),
        "x": [literal(x) if isinstance(x, str) else x for x, _ in points],
        "y": [y if y is None else round(y, 4) for _, y in points],
    }
