"""Check a stream of pairs a window at a time, so that memory stays flat and pipes are checked too."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from treeshift.projection.checks.step import Parting, find_parting
from treeshift.projection.checks.tokenisation import find_untokenised
from treeshift.projection.config import ProjectionConfig
from treeshift.projection.pairs import Pair, UnequalSidesError
from treeshift.runtime.errors import InputError

_WINDOW, _OVERLAP = 2000, 200  # pairs
_TO_SPLIT_TARGET = "To have it split, give --raw (in a run, data.raw=true) and no links"
_TO_SPLIT_ENGLISH = "To have it split and parsed, give --english-model (in a run, method.english_model) and no links"
_IF_WRONG = "If the text is right as it is, give --skip-checks (in a run, method.projection.check_text=false)"


def checked(pairs: Iterable[Pair], config: ProjectionConfig) -> Iterator[Pair]:
    """Yield the pairs, each only after it has been checked together with those that follow it."""
    if not config.check_text:
        yield from pairs
        return
    window: list[Pair] = []
    try:
        for pair in pairs:
            window.append(pair)
            if len(window) == _WINDOW + _OVERLAP:
                _check(window, config)
                yield from window[:_WINDOW]
                del window[:_WINDOW]
    except UnequalSidesError as error:
        # The sides do part somewhere, so much less evidence will do to say where.
        lenient = replace(config.step, parting_cost=config.step.parting_cost / 4, min_evidence=1)
        if parting := find_parting(window, lenient):
            raise InputError(f"{error}. {_out_of_step(window, parting)}") from error
        raise
    _check(window, config)
    yield from window


def _check(pairs: Sequence[Pair], config: ProjectionConfig) -> None:
    english, target = [pair.english for pair in pairs], [pair.target for pair in pairs]
    for side, remedy in ((target, _TO_SPLIT_TARGET), (english, _TO_SPLIT_ENGLISH)):
        if found := find_untokenised(side):
            line, word = found
            raise line.error(f"the text is not tokenised, as '{word}' shows. {remedy}. {_IF_WRONG}")
    if parting := find_parting(pairs, config.step):
        raise InputError(f"{_out_of_step(pairs, parting)}. {_IF_WRONG}")


def _out_of_step(pairs: Sequence[Pair], parting: Parting) -> InputError:
    english, target, _ = next(pair for pair in pairs[parting.pair :] if pair.english and pair.target)
    if parting.shift is None:
        cause = "the lines that follow do not match the English ones in length, as if they translated another text"
    else:
        side, count = "the translation" if parting.shift > 0 else "the English", abs(parting.shift)
        cause = f"{side} seems to lack {count} sentence{'s' * (count > 1)}, or to have joined some"
    place = f"{english.file}, line {english.line}"
    return target.error(f"the sides fall out of step about here and at {place}: {cause}")
