"""DCMN in other people's PyTorch and transformers code."""

import pytest
import tiny
import torch
from transformers import AutoModel, AutoModelForTextEncoding, PreTrainedTokenizerFast, Trainer, TrainingArguments

import whichone
from whichone import InputError, Passage
from whichone.nn import DCMNCollator, DCMNForMultipleChoice, DCMNHead

BANK = [*tiny.bank()[:3], Passage("The boat is new. " * 40, tiny.bank()[0].questions[:1])]


def tokenizer_in(folder):
    return PreTrainedTokenizerFast(
        tokenizer_file=str(folder / "tokenizer.json"), pad_token="<pad>", model_max_length=96
    )


@pytest.fixture(scope="module", params=["bert", "roberta", "modernbert", "xlnet", "t5", "bart"])
def encoder(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    return (
        getattr(tiny, request.param)(folder) if request.param in ("t5", "bart") else tiny.encoder(folder, request.param)
    )


def assert_served_alike(network, collate, reader, temperature=1.0):
    logits = network.eval()(**collate(tiny.rows(BANK))).logits / temperature
    for row, answer in zip(logits.softmax(-1), reader.answer_all(BANK), strict=True):
        assert row[: len(answer.probabilities)].tolist() == pytest.approx(answer.probabilities, abs=1e-4)


def test_the_head_takes_integer_masks_shared_texts_and_fewer_options():
    torch.manual_seed(0)
    head, texts = DCMNHead(8).eval(), [torch.randn(2, 9, 8), torch.randn(2, 4, 8), torch.randn(2, 3, 5, 8)]
    masks = [torch.ones(text.shape[:-1], dtype=torch.int64) for text in texts]
    masks[0][1, 6:] = masks[2][1, 2] = 0
    scores = head(*(each for pair in zip(texts, masks, strict=True) for each in pair))
    cut = [texts[0][1:, :6], texts[1][1:], texts[2][1:, :2]]
    alone = head(*(each for text in cut for each in (text, torch.ones(text.shape[:-1], dtype=torch.bool))))
    torch.testing.assert_close(scores[1:, :2], alone)
    assert scores.isfinite().tolist() == [[True] * 3, [True, True, False]]
    with pytest.raises(ValueError, match="a mask lacks the width"):
        head(texts[0], masks[1], texts[1], masks[1], texts[2], masks[2])


def test_what_is_saved_opens_in_transformers_and_in_whichone(encoder, tmp_path):
    tokenizer = tokenizer_in(encoder)
    network, collate = DCMNForMultipleChoice.from_encoder(encoder, max_length=96).eval(), DCMNCollator(tokenizer)
    network.save_pretrained(tmp_path)
    with pytest.raises(InputError, match=r"tokenizer\.save_pretrained"):
        whichone.load(tmp_path)
    tokenizer.save_pretrained(tmp_path)

    batch = collate(tiny.rows(BANK))
    again = DCMNForMultipleChoice.from_pretrained(tmp_path)
    torch.testing.assert_close(dict(again(**batch)), dict(network(**batch)))
    assert_served_alike(network, collate, whichone.load(tmp_path, precision="fp32"))

    def states(folder):
        model = (AutoModelForTextEncoding if network.config.model_type == "t5" else AutoModel).from_pretrained(folder)
        return (model.get_encoder() if model.config.is_encoder_decoder else model)(batch["input_ids"][0, :1])[0]

    torch.testing.assert_close(states(tmp_path), states(encoder))


@pytest.mark.parametrize("layout", ["per-option", "separate", "single-pass"])
def test_a_run_of_whichone_train_opens_in_transformers(train_tiny, tmp_path, layout):
    bert, run = tiny.bert(tmp_path / "bert"), tmp_path / "run"
    reader = train_tiny("dcmn", run, encoder=bert, epochs=1, layout=layout)
    network = DCMNForMultipleChoice.from_pretrained(run)
    collate = DCMNCollator(tokenizer_in(run), layout=layout)
    assert_served_alike(network, collate, reader, network.config.whichone["temperature"])
    tuned = AutoModel.from_pretrained(run).state_dict()
    assert all(torch.equal(weight, tuned[name]) for name, weight in network.stack.state_dict().items())


def test_the_stock_trainer_trains_evaluates_and_keeps_the_best(tmp_path):
    bert, rows = tiny.bert(tmp_path / "bert"), tiny.rows(tiny.bank())
    torch.manual_seed(0)
    network = DCMNForMultipleChoice.from_encoder(bert, dropout=0)
    arguments = {"eval_strategy": "epoch", "save_strategy": "epoch", "load_best_model_at_end": True, "use_cpu": True}
    trainer = Trainer(
        network,
        TrainingArguments(tmp_path / "run", num_train_epochs=4, learning_rate=0.02, report_to=[], **arguments),
        DCMNCollator(tokenizer_in(bert)),
        rows,
        rows,
    )
    before = trainer.evaluate()["eval_loss"]
    trainer.train()
    assert trainer.evaluate()["eval_loss"] < before
    trainer.save_model(tmp_path / "saved")
    answers = whichone.load(tmp_path / "saved", precision="fp32").answer_all(tiny.bank())
    assert [answer.index for answer in answers] == trainer.predict(rows).predictions.argmax(1).tolist()


def test_a_plain_encoder_is_not_opened_as_a_dcmn(t5):
    with pytest.raises(InputError, match="from_encoder"):
        DCMNForMultipleChoice.from_pretrained(t5)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([{"article": "", "question": "", "options": ["a", "b"]}], "has no 'passage'"),
        ([{"passage": "", "question": "", "options": ["a", "b"], "label": 2}], "from 0 to 1"),
        ([{"passage": "", "question": "", "options": ["a", "b"], "label": "A"}], "from 0 to 1"),
        ([{"passage": "", "question": "", "options": ["a", "b"], "label": n} for n in (0, None)], "only some rows"),
    ],
)
def test_bad_rows_are_refused(t5, rows, message):
    with pytest.raises(InputError, match=message):
        DCMNCollator(tokenizer_in(t5))(rows)


@pytest.mark.parametrize("layout", ["per-option", "separate", "single-pass"])
def test_its_evidence_is_where_the_option_attends_in_any_window(tmp_path, layout):
    """The encoder is made to pass each word through unchanged, so an option attends to its own word."""
    encoder = tiny.bert(tmp_path)
    network = DCMNForMultipleChoice.from_encoder(encoder, layout=layout, max_length=96)
    with torch.no_grad():
        for name, weight in network.stack.named_parameters():
            if "output.dense" in name or "position_emb" in name or "token_type" in name:
                weight.zero_()
        network.dcmn.match.w.weight *= 20
        network.dcmn.v.weight.zero_()
    network.save_pretrained(tmp_path / "saved")
    tokenizer_in(encoder).save_pretrained(tmp_path / "saved")

    text = "The kite is red. " + "It was new. " * 60 + "The boat is blue. It was new."
    bank = [
        Passage(text, [whichone.Question("What colour is the door?", ["red", "blue"])]),
        Passage("", BANK[0].questions),
    ]
    reader = whichone.load(tmp_path / "saved", precision="fp32")
    explained = whichone.explain(reader, bank)
    red, blue = explained[0].weights  # In a window that lacks its word, an option settles on some other.
    assert min(red[0], blue[61]) > 5 * max(red[1], blue[60], blue[62], 0.01)
    assert [each.probabilities for each in explained] == [each.probabilities for each in reader.answer_all(bank)]
