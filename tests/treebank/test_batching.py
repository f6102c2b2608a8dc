import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from trees import arrays_of, random_trees, tree

from treeshift.treebank.batching import chunks, length_batches, padded_words


@given(st.lists(st.integers(1, 30), max_size=40), st.integers(1, 80), st.none() | st.integers(1, 5))
def test_batches_hold_each_sentence_once_within_their_limits(lengths, max_words, max_sentences):
    lengths = np.array(lengths, np.int64)
    plain = length_batches(lengths, max_words, None, max_sentences)
    shuffled = length_batches(lengths, max_words, np.random.default_rng(0), max_sentences)
    assert len(shuffled) == len(plain)
    for batches in (plain, shuffled):
        assert sorted(index for batch in batches for index in batch) == list(range(len(lengths)))
        for batch in batches:
            assert len(batch) == 1 or len(batch) * lengths[batch].max() <= max_words
            assert len(batch) <= (max_sentences or len(lengths))


def test_batches_are_full_and_of_like_length():
    lengths = np.array([2, 10] * 10)
    assert [lengths[batch].tolist() for batch in length_batches(lengths, 20)] == [[10, 10]] * 5 + [[2] * 10]


def test_the_seed_decides_the_batches():
    def batches(seed):
        return [batch.tolist() for batch in length_batches(np.full(40, 5), 20, np.random.default_rng(seed))]

    assert batches(0) == batches(0) != batches(1)


def test_padding_stays_inside_each_sentence():
    words, real = padded_words(arrays_of([tree([0]), tree([0, 1, 1]), tree([0, 1])]), np.array([2, 1, 0]))
    assert words.tolist() == [[4, 5, 5], [1, 2, 3], [0, 0, 0]]
    assert real.sum(1).tolist() == [2, 3, 1]


def test_chunks_keep_the_order_and_read_no_further_than_needed():
    trees = random_trees(0, 50)
    assert [sentence for chunk in chunks(trees, 40) for sentence in chunk] == trees
    source = iter(trees)
    first = next(chunks(source, 40))
    assert sum(map(len, first[:-1])) < 40 <= sum(map(len, first))
    assert next(source) is trees[len(first)]
