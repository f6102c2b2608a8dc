"""A run in plain words: what it was trained on, how accurate it is, and whether that compares with the paper."""

from collections.abc import Sequence
from pathlib import PurePath

from treeshift.reporting.compare import published
from treeshift.reporting.record import Record, TrainingData

_MOST_TREEBANKS_NAMED = 4
_WITHOUT_VECTORS_IN_PAPER = ("zh", "ja")


def summary(run: Record) -> list[str]:
    """Return a few sentences for a reader who has not seen the run's config."""
    if run.is_imported:
        parsed, gold = (_name(run.settings[key]) for key in ("method.parses", "target.test"))
        return [
            f"This is the output of another parser, {parsed}, scored on {_count(len(run.sentences), 'sentence')} of "
            f"{gold}. What it learnt from, and whether it was given gold words and tags, is not known."
        ]
    if run.split == "test":
        return [_training(run), _scoring(run), _paper(run)]
    return [_training(run), _scoring(run) if run.split else _expectation(run)]


def _training(run: Record) -> str:
    data = run.trained_on or TrainingData()
    parts = [_source(run, data), _text(run, data)]
    if english := run.used_settings.get("method.english"):
        parts.append(f"its English translation in {_name(english)}")
    if data.listed_words:
        parts.append(f"a list of {_count(data.listed_words, 'word')}")
    if data.corrected_trees:
        parts.append(_count(data.corrected_trees, "corrected tree"))
    return f"This parser learnt from {_listed([part for part in parts if part] or ['data that was not recorded'])}."


def _source(run: Record, data: TrainingData) -> str:
    if not run.uses("source.train"):
        return ""
    own = run.settings.get("source.train")
    configured = run.settings.get("source.stand_ins" if run.metrics.get("data/source_stand_in") else "source.treebanks")
    names = data.treebanks or ([_name(own)] if own else configured) or [str(run.settings.get("source.name"))]
    origin = " + ".join(names) if len(names) <= _MOST_TREEBANKS_NAMED else f"{len(names)} treebanks"
    if not data.source_trees:
        return f"the trees of {origin}"
    return f"{_count(data.source_trees, 'tree')} of {origin} ({_count(data.source_words, 'word')})"


def _text(run: Record, data: TrainingData) -> str:
    own, split = run.settings.get("target.text"), run.metrics.get("data/text_split", "text")
    origin = _name(own) if isinstance(own, str) else "the text" if own else f"{run.target} {split}"
    if not run.trained_on:
        return "" if run.method == "baseline" else f"the text of {origin}"
    if not data.text_digest:
        return ""
    form = "running text" if data.raw else "with tags" if data.tagged else "without tags"
    return f"{_count(data.text_sentences, 'sentence')} of {origin} ({_count(data.text_words, 'word')}, {form})"


def _scoring(run: Record) -> str:
    data, own = run.trained_on or TrainingData(), run.settings.get(f"target.{run.split}")
    origin = _name(own) if own else f"the {run.split} set"
    given = "as running text" if data.raw else "with gold words and tags" if data.tagged else "without tags"
    how = "" if not run.trained_on else " zero-shot" if data.zero_shot else ", not zero-shot,"
    return f"It was scored{how} on {_count(len(run.sentences), 'sentence')} of {origin}, given {given}."


def _expectation(run: Record) -> str:
    if "estimate/las" in run.metrics:
        uas, las, trees = (run.metrics.get(f"estimate/{name}", 0) for name in ("uas", "las", "trees"))
        return (
            f"In text like yours, expect about {uas:.0f} words in 100 to have the right head, and about {las:.0f} "
            f"to have the right relation too. This was measured on {_count(int(trees), 'corrected tree')} of yours "
            "that it had not learnt from, so it is a rough guide, which more corrections will sharpen."
        )
    unmeasured = "Its accuracy was not measured, which takes corrected trees or a test set."
    if run.confidence is None:
        return unmeasured
    return (
        f"{unmeasured} By its own estimate, about {100 * run.confidence:.0f} words in 100 have the right head and "
        "relation, so check every draft."
    )


def _paper(run: Record) -> str:
    data, settings, paper = run.trained_on or TrainingData(), run.used_settings, published.CREDIT
    if run.target not in published.LANGUAGES:
        return f"{paper}, the CURSOR paper, has no figure for this language."
    other_source = settings.get("source.train") or run.metrics.get("data/source_stand_in")
    obstacles = {
        "test set": not run.metrics.get("data/paper_test_set"),
        "training trees": settings.get("source.name") != published.SOURCE or other_source or not data.zero_shot,
        "gold words and tags": data.raw or not data.tagged,
    }
    if found := [name for name, holds in obstacles.items() if holds]:
        return f"It cannot be compared with {paper}, since it did not have that paper's {_listed(found, 'or')}."
    features = "tags" if run.target in _WITHOUT_VECTORS_IN_PAPER else "fasttext"
    choices = {"size": settings.get("size.name") != "paper", "features": settings.get("features.name") != features}
    other = [name for name, differs in choices.items() if differs]
    proviso = f", though its parser differs in {_listed(other)}" if other else ""
    return f"It has the source and test set of {paper}, so it can be compared with that paper{proviso}."


def _name(path: str) -> str:
    return PurePath(path).name


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _listed(items: Sequence[str], conjunction: str = "and") -> str:
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}" if len(items) > 1 else items[0]
