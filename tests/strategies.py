"""Hypothesis strategies for valid UD sentences, with ranges, empty nodes and an enhanced graph."""

from dataclasses import replace

from hypothesis import strategies as st
from trees import RELATIONS, tree

from treeshift.treebank.sentence import UPOS, Extra

AWKWARD = st.sampled_from(["dog", "Zoë", "猫", "#", "_", "10 000", '"', '","', "a|b=c", "1-2"])
TEXT = AWKWARD | st.text(st.characters(codec="utf-8", exclude_characters="\0\t\n\r "), min_size=1, max_size=4)
SPACING = st.sampled_from(["_", "SpaceAfter=No"])


@st.composite
def sentences(draw, forms=AWKWARD, longest=7):
    length = draw(st.integers(1, longest))

    def column(values):
        return draw(st.lists(values, min_size=length, max_size=length))

    top_down, heads = draw(st.permutations(range(length))), [0] * length
    for place, word in enumerate(top_down[1:], 1):
        heads[word] = draw(st.sampled_from(top_down[:place])) + 1
    deprels = [draw(st.sampled_from(RELATIONS)) if head else "root" for head in heads]
    sentence = tree(heads, column(st.sampled_from(UPOS)), deprels, column(forms))

    empty_nodes = sorted(draw(st.lists(st.integers(0, length), max_size=3)))
    empty_nodes = [(word, empty_nodes[: place + 1].count(word)) for place, word in enumerate(empty_nodes)]
    extras = []
    for word, number in empty_nodes:
        source = draw(st.integers(1, length))
        fields = (f"{word}.{number}", "gap", "_", "VERB", *"____", f"{source}:conj", f"CopyOf={source}")
        extras.append(Extra(word, fields))
    deps = []
    for head, deprel in zip(heads, deprels, strict=True):
        arcs = [((head,), deprel), *((node, "dep") for node in empty_nodes if draw(st.booleans()))]
        deps.append("|".join(f"{'.'.join(map(str, node))}:{relation}" for node, relation in sorted(arcs)))

    misc, text, word = [], "", 0
    while word < length:
        size, spacing, form = min(draw(st.sampled_from([1, 1, 2, 3])), length - word), draw(SPACING), "joined"
        if size == 1:
            form = sentence.forms[word]
            misc.append(spacing)
        else:
            extras.append(Extra(word, (f"{word + 1}-{word + size}", form, *"_______", spacing)))
            misc += ["_"] * size
        text += form + " " * (spacing == "_")
        word += size
    extras.sort(key=lambda extra: extra.words_before)
    comments = ("# newdoc", "# sent_id = s1", "# parallel_id = corpus/s1", f"# text = {text.rstrip(' ')}")
    return replace(sentence, deps=tuple(deps), misc=tuple(misc), extras=tuple(extras), comments=comments)


@st.composite
def sentences_with_orders(draw):
    sentence = draw(sentences())
    return sentence, draw(st.permutations(range(len(sentence))))
