"""HAF in other people's PyTorch code."""

import pytest
import tiny
import torch

import whichone
from whichone.nn import HAF, HAFCollator, load_haf


def test_padding_may_lie_anywhere_and_hold_anything():
    torch.manual_seed(0)
    network = HAF(20, embedding_size=6, hidden=4).eval()
    texts = [torch.randint(20, shape) for shape in [(2, 4, 5), (2, 3), (2, 4, 3)]]
    masks = [torch.ones_like(text) for text in texts]
    masks[0][1, 1] = masks[0][1, :, :2] = masks[1][1, 2] = masks[2][1, 0] = 0
    logits, attention = network(*(each for pair in zip(texts, masks, strict=True) for each in pair))

    cut = [texts[0][1:, [0, 2, 3], 2:], texts[1][1:, :2], texts[2][1:, 1:]]
    alone = network(*(each for text in cut for each in (text, torch.ones_like(text, dtype=torch.bool))))
    torch.testing.assert_close(logits[1:, 1:], alone.logits)
    torch.testing.assert_close(attention[1:, 1:, [0, 2, 3]], alone.attention)
    assert logits[1, 0] == -torch.inf
    assert not attention[1, 0].any()
    assert not attention[1, :, 1].any()


def test_an_empty_passage_and_question_still_give_scores():
    network, nothing = HAF(20, embedding_size=6, hidden=4), torch.zeros(1, 2, 3, dtype=torch.int64)
    assert network(nothing, nothing, nothing[:, 0], nothing[:, 0], nothing + 5, nothing + 1).logits.isfinite().all()
    with pytest.raises(ValueError, match="each with a mask of its shape"):
        network(nothing[:, 0], nothing[:, 0], nothing[:, 0], nothing[:, 0], nothing, nothing)


def test_it_learns_with_a_stock_optimiser():
    torch.manual_seed(0)
    collate = HAFCollator([*tiny.COLOURS, *tiny.THINGS])
    network, batch = HAF(collate.size, embedding_size=16, hidden=8, dropout=0), collate(tiny.rows(tiny.bank()))
    labels, optimiser = batch.pop("labels"), torch.optim.AdamW(network.parameters(), 0.03)
    for _ in range(30):
        optimiser.zero_grad()
        torch.nn.functional.cross_entropy(network(**batch).logits, labels).backward()
        optimiser.step()
    assert network(**batch).logits.argmax(1).tolist() == labels.tolist()


def test_the_shipped_model_as_a_module_answers_as_the_reader_does():
    network, collate = load_haf()
    batch = collate(tiny.rows(tiny.bank()))
    del batch["labels"]
    answers = whichone.load("haf").answer_all(tiny.bank())
    assert network(**batch).logits.argmax(1).tolist() == [answer.index for answer in answers]
    with pytest.raises(whichone.InputError, match="Name a trained HAF"):
        load_haf("dcmn-base")
