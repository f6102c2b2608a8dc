"""A page of sections, as one self-contained HTML file."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined, Template
from markupsafe import Markup

from treeshift.reporting.render.blocks import Block, Cell


@dataclass(frozen=True)
class Card:
    """A headline figure."""

    name: str
    value: str
    note: str = ""
    gain: Cell = field(default_factory=Cell)
    colour: str = ""


@dataclass(frozen=True)
class View:
    """What a section shows for one choice in each of its menus."""

    choices: tuple[str, ...]
    blocks: Sequence[Block]
    cards: Sequence[Card] = ()
    text: Sequence[str] = ()  # sentences to show under the cards


@dataclass(frozen=True)
class Section:
    """A part of the page, which shows the one view that its menus name."""

    title: str
    menus: tuple[str, ...]
    views: Sequence[View]


def render_page(title: str, subtitle: str, sections: Sequence[Section], caveats: Sequence[str]) -> str:
    """Return the page's HTML, without the sections that have nothing to show."""
    return _template().render(
        title=title,
        subtitle=subtitle,
        sections=[section for section in sections if any(view.blocks or view.text for view in section.views)],
        caveats=caveats,
        plotly=Markup(files("plotly").joinpath("package_data/plotly.min.js").read_text(encoding="utf-8")),
    )


@cache
def _template() -> Template:
    loader = PackageLoader("treeshift.reporting.render", "page")
    environment = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    return environment.get_template("page.html")
