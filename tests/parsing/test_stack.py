import numpy as np
import pytest
import torch
from trees import all_trees, arrays_of, is_tree, keeps_subtrees_contiguous, random_trees, tree

from treeshift.parsing.dataset import Dataset
from treeshift.parsing.decoders import stack
from treeshift.parsing.inference.transitions import beam_search, oracle

SIZE = 6


def batch_of(trees):
    return Dataset(arrays_of(trees)).batch(np.arange(len(trees)))


def decoder_of(beam, seed):
    torch.manual_seed(seed)
    settings = stack.StackConfig(name="stack", dropout=0.0, label_size=4, input_size=5, hidden=7, arc_size=8, beam=beam)
    decoder = stack.Decoder(SIZE, settings).eval().requires_grad_(False)
    for weight in decoder.parameters():
        weight.normal_(std=0.6)
    return decoder


def is_projective(heads):
    return keeps_subtrees_contiguous(heads, range(len(heads)))


def walk(heads):
    """(top, its parent, target) for each step, from a plain stack."""
    waiting = [[word for word, head in enumerate(heads, 1) if head == parent] for parent in range(len(heads) + 1)]
    path, steps = [0, 0], []
    while len(steps) < 2 * len(heads):
        top = path[-1]
        steps.append((top, path[-2], waiting[top][0] if waiting[top] else top))
        path = [*path, waiting[top].pop(0)] if waiting[top] else path[:-1]
    return steps


@pytest.mark.parametrize(
    "trees", [random_trees(0, 100), [tree(heads) for heads in all_trees(4)], [tree(range(1000)), tree([0] + [1] * 600)]]
)
def test_the_oracle_takes_the_steps_of_a_plain_stack(trees):
    batch = batch_of(trees)
    steps = oracle(batch.heads, batch.mask)
    for sentence, taken, mask in zip(trees, torch.stack(steps[:3], -1), steps.mask, strict=True):
        assert mask[: 2 * len(sentence)].all()
        assert list(map(tuple, taken[mask].tolist())) == walk(sentence.heads)


@pytest.mark.parametrize("beam", [1, 2, 5])
@pytest.mark.parametrize("projective", [False, True])
def test_any_scores_give_a_tree(beam, projective):
    torch.manual_seed(beam)
    mask = batch_of(random_trees(beam, 300, longest=15)).mask

    def scorer(tops, parents, state):
        scores = 5 * torch.randn(*tops.shape, 1 + mask.size(1))
        # Half of the sentences pop whenever they may, which is the way into a dead end.
        return scores + 100 * torch.nn.functional.one_hot(tops, scores.size(-1)) * (torch.arange(300) % 2)[
            :, None, None
        ], state

    heads = beam_search(scorer, (), mask, beam, projective)
    found = [row[real].tolist() for row, real in zip(heads, mask, strict=True)]
    assert all(map(is_tree, found))
    assert all(map(is_projective, found)) == projective
    assert not heads[~mask].any()


@pytest.mark.parametrize("projective", [False, True])
def test_the_search_can_reach_every_tree(projective):
    trees = [tree(heads) for heads in all_trees(5) if is_projective(heads) or not projective]
    targets = iter(torch.tensor([walk(sentence.heads) for sentence in trees])[..., 2].T)
    batch = batch_of(trees)
    heads = beam_search(lambda *_: (torch.eye(6)[next(targets)][:, None], ()), (), batch.mask, 1, projective)
    assert torch.equal(heads, batch.heads)


def test_a_wide_beam_finds_the_enumerated_best_where_a_greedy_search_does_not():
    decoder = decoder_of(beam=64, seed=0)  # four words have 64 trees
    lengths = [4, 1, 3, 4, 2, 4, 3, 4]
    mask = batch_of([tree(range(length)) for length in lengths]).mask
    encoded = torch.randn(len(lengths), 5, SIZE)
    best = []
    for row, length in zip(encoded, lengths, strict=True):
        losses = {heads: decoder.loss(row[None, : length + 1], batch_of([tree(heads)])) for heads in all_trees(length)}
        best.append([*min(losses, key=losses.get), *[0] * (4 - length)])
    assert decoder.heads(encoded, mask).tolist() == best
    assert decoder.quick_heads(encoded, mask).tolist() != best
