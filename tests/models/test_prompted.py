import pytest
import tiny
import torch
from transformers import AutoModelForSeq2SeqLM

import whichone
from whichone.layers.encoder import load_tokenizer
from whichone.layers.pretrained import locate

TEXT = (
    "Read the article and answer the question. Article: The kite is red. "
    "Question: What colour? Options: (A) red (B) blue (C) green Answer:"
)


@pytest.mark.parametrize("make", [tiny.t5, tiny.bart])
def test_probabilities_are_the_stock_model_s_for_both_spellings_of_each_letter(make, tmp_path):
    folder = make(tmp_path)
    tokenizer, stock = load_tokenizer(locate(str(folder))), AutoModelForSeq2SeqLM.from_pretrained(folder).eval()

    def probability(written):
        labels = torch.tensor([tokenizer.encode(written).ids[:-1]])
        loss = stock(input_ids=torch.tensor([tokenizer.encode(TEXT).ids]), labels=labels).loss
        return (-loss * labels.numel()).exp().item()

    expected = [probability(letter) + probability(f"({letter}") for letter in "ABC"]
    reader = whichone.load(f"prompted:{folder}", precision="fp32")
    answer = reader.answer("The kite is red.", "What colour?", ["red", "blue", "green"])
    assert answer.probabilities == pytest.approx([each / sum(expected) for each in expected], abs=1e-4)


def test_a_model_with_no_decoder_is_refused(tmp_path):
    with pytest.raises(whichone.InputError, match="not an encoder-decoder"):
        whichone.load(f"prompted:{tiny.bert(tmp_path)}")
