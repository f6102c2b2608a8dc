import itertools
from dataclasses import replace

import pytest
from trees import is_tree, tree

from treeshift.runtime.errors import InputError
from treeshift.treebank.reading import read_trees
from treeshift.treebank.sentence import MAX_WORDS, Extra
from treeshift.treebank.validation import check_tree, find_cycle
from treeshift.treebank.writing import write


def accepts(heads):
    try:
        check_tree(tree(heads))
    except InputError:
        return False
    return True


@pytest.mark.parametrize("length", [1, 2, 3, 4])
def test_exactly_the_trees_are_accepted(length):
    for heads in itertools.product(range(length + 1), repeat=length):
        assert accepts(heads) == is_tree(heads)


@pytest.mark.parametrize(
    ("heads", "message"),
    [
        ([0, 3, 2], "line 7 (sent_id bad): the heads form a cycle through 'w2'"),
        ([0, 1, 0], "line 8 (sent_id bad): 'w3' is a second root"),
        ([4, 0, 2], "line 5 (sent_id bad): HEAD is 4, but the sentence has 3 words"),
    ],
)
def test_a_broken_tree_is_refused_by_file_line_and_sent_id(tmp_path, heads, message):
    broken = replace(tree(heads), comments=("# sent_id = bad",), extras=(Extra(1, ("2-3", "w23", *"________")),))
    write([tree([0, 1]), broken], tmp_path / "train.conllu")
    with pytest.raises(InputError) as caught:
        read_trees(tmp_path / "train.conllu")
    assert str(caught.value) == f"{tmp_path / 'train.conllu'}, {message}"


def test_a_chain_as_deep_as_the_limit():
    assert accepts([*range(2, MAX_WORDS + 1), 0])
    assert find_cycle([*range(2, MAX_WORDS + 1), 1]) == 0
