"""Write a pack for a person to fill in, and say what a pack still lacks."""

import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator

import yaml

from treeshift.projection.pairs import Pair, batched
from treeshift.projection.rules.format import CLASSES
from treeshift.projection.rules.packs import Pack, english_pack, fold_case, universal_rules
from treeshift.projection.rules.rewriting import rewrite

_WIDTH = 116


def serialize_pack(pack: Pack) -> str:
    """Return YAML that reads back as `pack`, with comments on what to write."""
    lines = [
        "# Every word here is a guess from word links. Strike the wrong ones, add the missing ones with all their",
        "# inflected forms, and say who did so in `labelled_by`. Then run `treeshift pack check` on this file.",
        _dump({"name": pack.name, "labelled_by": pack.labelled_by}),
        "classes:",
    ]
    for name in CLASSES:
        lines.append(f"  # English: {textwrap.shorten(' '.join(english_pack().classes[name]), _WIDTH - 12)}")
        lines.append(textwrap.indent(_dump({name: " ".join(pack.classes.get(name, ()))}), "  "))
    entries = [
        {"upos": entry.upos, "deprel": entry.deprel, "head": entry.head, "words": " ".join(entry.words)}
        for entry in pack.function_words
    ]
    lines += [
        "# Relations from left to right on each side of their head. `free` ones often stand on the other side too.",
        _dump({"order": {side: " ".join(relations) for side, relations in pack.order.model_dump().items()}}),
        "# Words that attach to the phrase on their left or right. An entry may also have `classes` and `phrases`.",
        _dump({"function_words": entries}),
        "# Which is the head where several words translate one: the first or the last.",
        _dump({"compound_head": pack.compound_head}),
        "# What a content word with no link is taken for.",
        _dump({"unlinked": dict(pack.unlinked)}),
        "# Rules apply in this order. Remove the # before those that suit the language.",
        "rules:",
    ]
    for label, rule in universal_rules().items():
        lines.append(f"  {'' if label in pack.rules else '# '}- {label} # {rule.example}")
    return "\n".join([*lines, ""])


def likely_mistakes(pack: Pack) -> Iterator[str]:
    """Describe whatever is allowed in a pack, but is probably not meant."""
    filled = {name for name, words in pack.classes.items() if words}
    if empty := [name for name in CLASSES if name not in filled]:
        yield f"these classes have no words: {' '.join(empty)}"
    for name, rule in pack.active_rules.items():
        if missing := sorted(rule.target_classes - filled):
            yield f"the rule {name} can never apply, since it needs words in {' and '.join(missing)}"
    counts = Counter(word for entry in pack.function_words for word in set(map(fold_case, entry.words)))
    if twice := [word for word, count in counts.items() if count > 1]:
        yield f"only the first entry of function_words counts for: {' '.join(twice)}"
    if not pack.attachments:
        yield "there are no function_words, which are what helps most"


def count_usage(pack: Pack, pairs: Iterable[Pair]) -> tuple[Counter[str], Counter[str]]:
    """Count how often each rule applies to this text, and how often each target word occurs."""
    rules: Counter[str] = Counter(dict.fromkeys(pack.rules, 0))
    words: Counter[str] = Counter()
    for batch in batched(pairs, 50_000):
        rules.update(name for pseudo in rewrite(batch, pack) for name, _ in pseudo.applications)
        words.update(fold_case(form) for pair in batch for form in pair.target.forms)
    return rules, words


def _dump(content: object) -> str:
    return yaml.safe_dump(content, allow_unicode=True, sort_keys=False, width=_WIDTH).rstrip()
