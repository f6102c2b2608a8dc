"""Dependency trees as SVG, which stands alone in a page or a notebook."""

import unicodedata
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import accumulate

from markupsafe import Markup, escape

from treeshift.reporting.examples import Tree
from treeshift.reporting.render.blocks import BLUE, FONT, GREY, INK, RED
from treeshift.treebank.sentence import Sentence

Drawable = Tree | Sentence

DOUBTFUL = 0.5  # an arc with a lower confidence is more likely wrong than right
DOUBTFUL_COLOUR = "#c2610c"

_ARC, _LINK = "#5b6577", "#7f8a9c"
_DASHED = (_LINK, DOUBTFUL_COLOUR)
_LEVEL, _WORDS, _LINKS, _MARGIN = 19, 38, 44, 72  # pixels


def draw_tree(tree: Drawable, name: str = "") -> Markup:
    """Draw a tree with its arcs above the words."""
    canvas = _Canvas(_centres(tree))
    canvas.arcs(tree, 0, -1)
    canvas.words(tree, 0, name)
    return canvas.svg()


def draw_parse(gold: Drawable, predicted: Drawable) -> Markup:
    """Draw gold arcs above the words and predicted ones below, with the mistakes in red."""
    canvas = _Canvas(_centres(gold, predicted))
    pairs = zip(gold.heads, gold.relations, predicted.heads, predicted.relations, strict=True)
    mistakes = [(head != guess, relation != label) for head, relation, guess, label in pairs]
    wrong_heads = {word for word, (head, _) in enumerate(mistakes) if head}
    canvas.arcs(gold, 0, -1)
    canvas.words(gold, 0)
    canvas.arcs(predicted, _WORDS, 1, RED, wrong_heads, {word for word, both in enumerate(mistakes) if any(both)})
    canvas.name("Gold", -8)
    canvas.name("Predicted", _WORDS + 16)
    return canvas.svg()


def draw_draft(tree: Drawable, confidence: Sequence[float | None]) -> Markup:
    """Draw a parse with each word's confidence below it, and its doubtful arcs orange and dashed."""
    canvas = _Canvas(_centres(tree, margin=0))
    doubtful = {word for word, sure in enumerate(confidence) if sure is not None and sure < DOUBTFUL}
    canvas.arcs(tree, 0, -1, DOUBTFUL_COLOUR, doubtful, doubtful)
    canvas.words(tree, 0)
    for word, sure in enumerate(confidence):
        if sure is not None:
            canvas.text(
                f"{sure:.0%}", canvas.centres[word], _WORDS + 8, DOUBTFUL_COLOUR if word in doubtful else GREY, 11
            )
    return canvas.svg()


def draw_linked(
    upper: Drawable, lower: Drawable, links: Iterable[tuple[int, int]], names: tuple[str, str] = ("Before", "After")
) -> Markup:
    """Draw two trees with lines between their words, which count from 0. Arcs that changed side are blue."""
    canvas, links = _Canvas(_centres(upper)), list(links)
    turned = {below for above, below in links if _side(upper, above) * _side(lower, below) < 0}
    canvas.arcs(upper, 0, -1)
    canvas.words(upper, 0, names[0])
    starts, canvas.centres = canvas.centres, _centres(lower)
    top, middle, bottom = _WORDS, _WORDS + _LINKS // 2, _WORDS + _LINKS
    for above, below in links:
        start, end = starts[above], canvas.centres[below]
        canvas.path(
            f"M{start} {top}C{start} {middle} {end} {middle} {end} {bottom}", BLUE if below in turned else _LINK
        )
    canvas.words(lower, bottom, names[1])
    canvas.arcs(lower, bottom + _WORDS, 1, BLUE, turned, turned)
    canvas.key({"corresponding words": _LINK} | ({"on the other side of its head": BLUE} if turned else {}))
    return canvas.svg()


class _Canvas:
    """Collects the lines and texts of a drawing, and grows to hold them."""

    def __init__(self, centres: Sequence[int]) -> None:
        self.centres = centres  # of the words, and last the right edge
        self.lines: list[str] = []
        self.texts: list[str] = []
        self.top = self.bottom = self.right = 0

    def words(self, tree: Drawable, y: int, name: str = "") -> None:
        for x, form, tag in zip(self.centres, tree.forms, tree.upos, strict=False):
            self.text(form, x, y + 17, INK, 14)
            self.text(tag, x, y + 31, GREY, 9)
        self.name(name, y + 17)
        self.right = max(self.right, self.centres[-1])

    def name(self, name: str, y: int) -> None:
        self.text(name, _MARGIN // 2 - 4, y, GREY, 12)

    def key(self, colours: Mapping[str, str]) -> None:
        """Explain these colours in a line below all that has been drawn."""
        x, y = _MARGIN, self.bottom + 14
        for meaning, colour in colours.items():
            width = 6 * len(meaning) + 12
            self.path(f"M{x} {y - 4}h22", colour)
            self.text(meaning, x + 22 + width // 2, y, _ARC, 11)
            x += 36 + width
        self.right = max(self.right, x)

    def arcs(
        self,
        tree: Drawable,
        y: int,
        way: int,
        accent: str = _ARC,
        arcs: Collection[int] = (),
        labels: Collection[int] = (),
    ) -> None:
        """Draw the tree's arcs from `y`, upwards if `way` is -1. Words in `arcs` and `labels` take the accent."""
        levels = _levels(tree.heads)
        for word, (head, relation) in enumerate(zip(tree.heads, tree.relations, strict=True)):
            if head < 0:
                continue
            end, height = self.centres[word], y + way * (levels[word] * _LEVEL + 2)
            start = self.centres[head - 1] + 7 * _side(tree, word) if head else end
            bend, shoulder = 7 * _side(tree, word), height - way * 7
            rise = f"M{start} {y}V{shoulder}Q{start} {height} {start + bend} {height}"
            arch = f"{rise}H{end - bend}Q{end} {height} {end} {shoulder}"
            tip = f"V{y}m-3 {way * 5}l3 {-way * 5}l3 {way * 5}"
            self.path((arch if head else f"M{end} {height}") + tip, accent if word in arcs else _ARC)
            self.text(relation, (start + end) // 2, height + 3, accent if word in labels else _ARC, 10, halo=True)

    def path(self, steps: str, colour: str) -> None:
        dashes = ' stroke-dasharray="5 2"' if colour in _DASHED else ""
        self.lines.append(f'<path d="{steps}" stroke="{colour}"{dashes}/>')

    def text(self, content: str, x: int, y: int, colour: str, size: int, halo: bool = False) -> None:
        outline = ' stroke="#fff"' if halo else ""
        self.texts.append(f'<text x="{x}" y="{y}" fill="{colour}" font-size="{size}"{outline}>{escape(content)}</text>')
        self.top, self.bottom = min(self.top, y - 14), max(self.bottom, y + 8)

    def svg(self) -> Markup:
        return Markup(
            '<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{width}" height="{height}" '
            'viewBox="0 {top} {width} {height}" style="background:#fff"><g fill="none" stroke-width="1.2">{lines}</g>'
            '<g font-family="{font}" text-anchor="middle" stroke-width="6" stroke-linejoin="round" '
            'paint-order="stroke">{texts}</g></svg>'
        ).format(
            width=self.right,
            height=self.bottom - self.top,
            top=self.top,
            font=FONT,
            lines=Markup("".join(self.lines)),
            texts=Markup("".join(self.texts)),
        )


def _side(tree: Drawable, word: int) -> int:
    """Return 1 for a word right of its head, -1 for one left of it, and 0 for the root."""
    return 0 if tree.heads[word] <= 0 else 1 if tree.heads[word] <= word else -1


def _centres(*trees: Drawable, margin: int = _MARGIN) -> list[int]:
    """Return each word's centre, then the right edge. A word has room for its form and for a short arc's label."""
    widths = [
        max(
            62,
            16 + sum(14 if unicodedata.east_asian_width(letter) in "WF" else 8 for letter in form),
            *(30 + 6 * len(tree.relations[word]) for tree in trees),
        )
        for word, form in enumerate(trees[0].forms)
    ]
    edges = list(accumulate(widths, initial=margin))
    return [*(edge + width // 2 for edge, width in zip(edges, widths, strict=False)), edges[-1]]


def _levels(heads: Sequence[int]) -> list[int]:
    """Return each arc's height: a level above the shorter arcs that it passes over. Roots stand above those."""
    spans = {word: sorted((word, head - 1)) for word, head in enumerate(heads) if head > 0}
    skyline, levels = [0] * len(heads), {}  # the top level over the gap after each word
    for word, (left, right) in sorted(spans.items(), key=lambda item: item[1][1] - item[1][0]):
        levels[word] = max(skyline[left:right], default=0) + 1
        skyline[left:right] = [levels[word]] * (right - left)
    return [levels.get(word) or max(skyline[max(word - 1, 0) : word + 1]) + 1 for word in range(len(heads))]
