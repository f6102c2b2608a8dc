"""The settings that make a run the system that it is. Runs that share them differ only in language and seed."""

from collections import Counter
from collections.abc import Sequence

from treeshift.reporting.compare.corpora import PARTS, SOURCE, TEXT, Corpora, Part
from treeshift.reporting.compare.defaults import with_defaults
from treeshift.reporting.compare.settings import Settings, grouped, numbered, spelled
from treeshift.reporting.record import Record, TrainingData, is_under

DATA = "trained_on"  # the prefix of the settings that are no config keys, but words that describe the data

# Where and how a run was carried out, and what it was scored on.
_INCIDENTAL = (
    "seed", "output_dir", "cache_dir", "data.root", "source.root", "logger", "targets",
    "target.name", "target.dev", "target.test", "target.similarity_range", "source.similarity_range",
    "trainer.accelerator", "trainer.devices", "trainer.strategy", "trainer.num_nodes", "trainer.enable_progress_bar",
)  # fmt: skip
_DESCRIBED_BY_COUNTS = ("target.words", "target.corrected")
_COUNTS = {f"{DATA}.words": "listed words", f"{DATA}.trees": "corrected trees"}
_OF_EACH_LANGUAGE = ("target.", "features.target_", "method.english")


def system_settings(records: Sequence[Record], corpora: Corpora) -> list[Settings]:
    """Return each run's settings, such that two runs are one system exactly if theirs are equal."""
    every = [_own_settings(record, corpora) for record in records]
    languages = [record.target for record in records]
    for key in {key for settings in every for key in settings}:
        if key.startswith(_OF_EACH_LANGUAGE) or key in _COUNTS:
            _generalise(key, every, languages)
    every = [{key: value for key, value in settings.items() if value not in (None, [])} for settings in every]
    for runs in grouped(zip(every, records, strict=True), lambda run: spelled(run[0])).values():
        for part in PARTS:
            _separate(part, runs, corpora)
    return every


def _own_settings(record: Record, corpora: Corpora) -> Settings:
    if record.is_imported:
        return {key: record.settings[key] for key in ("label", "method.name")}
    settings = with_defaults(record.settings) | corpora.files(SOURCE, record) | corpora.files(TEXT, record)
    settings["tuning"] = settings["tuning"] or None
    left_out = (*_INCIDENTAL, *_DESCRIBED_BY_COUNTS)
    # A size's widths count as the encoder's and the decoder's, which have only those that were used.
    settings = {
        key: value
        for key, value in settings.items()
        if record.uses(key) and not is_under(key, left_out) and (key == "size.name" or not key.startswith("size."))
    }
    data = record.trained_on or TrainingData()
    counts = zip(_COUNTS.items(), (data.listed_words, data.corrected_trees), strict=True)
    settings |= {key: f"{count:,} {what}" if count else None for (key, what), count in counts}
    return settings | {f"{DATA}.form": "raw text" if data.raw else None if data.tagged else "no tags"}


def _generalise(key: str, every: Sequence[Settings], languages: Sequence[str]) -> None:
    """Rewrite a key in which languages differ anyway, such as a file, so that it tells only systems apart.

    A language's usual value is dropped, unless some runs go without the key. Where no language has two values,
    they all become one word, so that a system keeps its runs on all of its languages.
    """
    runs = [(settings, language) for settings, language in zip(every, languages, strict=True) if key in settings]
    given = {language: Counter[str]() for _, language in runs}
    lacking = {language for settings, language in runs if settings[key] is None}
    for settings, language in runs:
        if settings[key] is not None:
            given[language][spelled(settings[key])] += 1
    one_each = all(len(values) <= 1 for values in given.values())
    several = len({value for values in given.values() for value in values}) > 1
    sometimes_given = any(given[language] for language in lacking)
    for settings, language in runs:
        if settings[key] is None:
            continue
        is_usual = spelled(settings[key]) == given[language].most_common(1)[0][0]
        if is_usual and not sometimes_given and key not in _COUNTS:
            settings[key] = None
        elif one_each and several:
            settings[key] = _COUNTS.get(key, "own")


def _separate(part: Part, runs: Sequence[tuple[Settings, Record]], corpora: Corpora) -> None:
    """Where runs with equal settings read different data for one language, add a setting that describes the data."""
    descriptions: dict[str, str] = {}
    for alike in grouped((record for _, record in runs), lambda record: record.target).values():
        variants = {corpora.identity(part, record): record for record in alike}
        if len(variants) > 1:
            words = numbered([_describe(part, record) for record in variants.values()])
            descriptions = dict(zip(variants, words, strict=True)) | descriptions
    for settings, record in runs:
        if description := descriptions.get(corpora.identity(part, record)):
            settings[f"{DATA}.{part.name}"] = description


def _describe(part: Part, record: Record) -> str:
    if record.trained_on:
        return part.size(record.trained_on)
    return f"{part.name} from {part.config(record).get('data.root', 'an earlier run')}"
