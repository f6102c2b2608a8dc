"""The model card: what a parser was trained on, which encoders it reads, and what accuracy to expect."""

import re
from collections.abc import Iterator, Sequence
from pathlib import PurePath

from treeshift.reporting.record import Record
from treeshift.reporting.summary import summary
from treeshift.treebank.pool import Credit

# In the tuning languages, an encoder makes the parser at most 7 points surer than it is with none, or 30 or more.
_KNOWN_FROM = 0.15
_MARKUP = re.compile(r"[\\`*_\[\]<>|#&~]")


def model_card(run: Record, credits: Sequence[Credit]) -> str:
    """Return the card as Markdown."""
    lines = [f"# A treeshift parser for {_plain(run.target)}", "", _plain(" ".join(summary(run))), ""]
    lines += [f"- {_plain(caveat)}" for caveat in run.caveats]
    lines += ["", "## Accuracy", "", *_accuracy(run), "", "## Encoders", "", *_encoders(run)]
    lines += ["", "## Training data", "", *_training_data(credits)]
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)) + "\n"


def student_card(words: int, corrected_trees: int, teachers_card: str) -> str:
    """Return the card of a distilled parser, which goes on with its teacher's."""
    return (
        "# A small treeshift parser\n\n"
        f"It reads no encoder. It learnt from its teacher's parses of {words:,} words, and from {corrected_trees:,} "
        "corrected trees. It is somewhat less accurate than its teacher, whose training data it shares. "
        f"The teacher's card follows.\n\n{teachers_card}"
    )


def _confidences(run: Record) -> dict[str, float]:
    """Return how sure the parser was on the text with each encoder alone."""
    keys = (key.split("/") for key in run.metrics if key.startswith("encoders/") and key.endswith("/weight"))
    return {name: run.metrics[f"encoders/{name}/confidence"] for _, name, _ in keys}


def _accuracy(run: Record) -> Iterator[str]:
    if run.split:
        uas, las = (run.metrics[f"{run.split}/{name}_all"] for name in ("uas", "las"))
        yield f"On its {run.split} set, counting all words, it has {uas:.1f} UAS and {las:.1f} LAS.\n"
    if "expected/las" in run.metrics:
        yield (
            f"Expect about {run.metrics['expected/las']:.0f} words in 100 to have the right head and relation. This "
            "goes by how sure the parser is and by what it was given. With the default pool and encoders, it was off "
            "by 5 on average in thirty small languages, from their words alone.\n"
        )
    yield "Its trees are drafts. Check them before you rely on them."


def _encoders(run: Record) -> Iterator[str]:
    if confidences := _confidences(run):
        with_none = run.metrics["encoders/none/confidence"]
        yield f"With no encoder, the parser's raw confidence on the text is {with_none:.0%}.\n"
        yield "| Encoder | Confidence with it alone | Seems to know the language | Weight |\n|---|--:|---|--:|"
        for name, confidence in confidences.items():
            known = "yes" if confidence >= with_none + _KNOWN_FROM else "no"
            weight = run.metrics[f"encoders/{name}/weight"]
            yield f"| {_plain(name)} | {confidence:.0%} | {known} | {f'{weight:.2f}' if weight else 'not run'} |"
    elif model := run.used_settings.get("features.model"):
        yield f"It reads {_plain(PurePath(model).name)}."
    else:
        yield "It reads no pretrained encoder."
        return
    yield "\nAn encoder's own weights are not in this folder, and keep their own licence."


def _training_data(credits: Sequence[Credit]) -> Iterator[str]:
    if not credits:
        yield "It was trained on no treebank of another language directly."
        return
    yield "These treebanks are the work of their annotators.\n"
    if any("-NC" in credit.licence for credit in credits):
        yield "**Some forbid commercial use.** `source.commercial=true` leaves those out.\n"
    yield "| Language | Treebank | Licence |\n|---|---|---|"
    for language, treebank, licence in credits:
        yield f"| {_plain(language)} | {_plain(treebank)} | {licence or 'see the treebank'} |"


def _plain(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
