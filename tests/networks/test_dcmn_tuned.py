import shutil

import pytest
import tiny
import torch
from safetensors.torch import load_file

import whichone
from whichone import InputError, Passage, Question
from whichone.backends.hub import locate
from whichone.networks.dcmn_tuned import DCMNForMultipleChoice
from whichone.readers.tuned_layouts import TunedLayout

ASKED = Passage("The kite is red.", [Question("What colour?", ["red", "It is blue"])])


@pytest.fixture(scope="module", params=["bert", "roberta", "modernbert", "t5", "xlnet"])
def model(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    return locate(str(tiny.t5(folder) if request.param == "t5" else tiny.encoder(folder, request.param)))


def spelled(layout, window, places):
    pieces = (
        map(layout.tokenise.tokenizer.id_to_token, window.inputs[sequence].ids[span]) for sequence, span in places
    )
    return ["".join(each).replace("▁", " ").strip() for each in pieces]


def test_per_option_sequences_are_the_tokenizer_s_own_pairs(model):
    layout = TunedLayout(model, "per-option", 96)
    (window,) = layout(ASKED)[0].windows()
    for made, option in zip(window.inputs, ASKED.questions[0].options, strict=True):
        pair = layout.tokenise.tokenizer.encode(ASKED.text, f"What colour? {option}")
        assert (made.ids, made.segments) == (pair.ids, pair.type_ids)
    assert spelled(layout, window, window.summaries) == ["</s>" if model.config["model_type"] == "t5" else "<s>"] * 2


@pytest.mark.parametrize("name", ["separate", "per-option", "single-pass"])
def test_spans_hold_their_text_and_batching_changes_nothing(model, name):
    layout = TunedLayout(model, name, 96)
    (window,) = layout(ASKED)[0].windows()
    assert set(spelled(layout, window, window.passage)) == {ASKED.text}
    assert set(spelled(layout, window, window.question)) == {"What colour?"}
    assert [option.split(") ")[-1] for option in spelled(layout, window, window.options)] == ["red", "It is blue"]

    long = Passage("The boat is new. " * 40, ASKED.questions)
    questions = [asked.windows() for passage in [*tiny.bank()[:3], long] for asked in layout(passage)]
    assert len(questions[-1]) > 1
    assert all(len(each.ids) <= 96 for window in questions[-1] for each in window.inputs)
    assert all(len(set(spelled(layout, window, window.passage))) == 1 for window in questions[-1])
    network = DCMNForMultipleChoice.from_encoder(model.folder, layout=name).eval()
    for row, question in zip(network(**layout.padded(questions)).logits, questions, strict=True):
        alone = network(**layout.padded([question])).logits[0]
        torch.testing.assert_close(row[: len(alone)], alone, atol=1e-4, rtol=1e-4)


def test_a_saved_model_needs_no_other_folder_and_lora_is_merged(train_tiny, model, tmp_path):
    copy = shutil.copytree(model.folder, tmp_path / "encoder")
    recompute = model.config["model_type"] != "xlnet"
    train_tiny("dcmn", tmp_path / "run", encoder=copy, epochs=1, lora_rank=2, gradient_checkpointing=recompute)
    shutil.rmtree(copy)
    assert len(whichone.load(tmp_path / "run").answer_all(tiny.bank()[:1])) == 2

    before = DCMNForMultipleChoice.from_encoder(model.folder).state_dict()
    after = load_file(tmp_path / "run" / "model.safetensors")
    assert before.keys() == after.keys()
    changes = [after[name] - before[name] for name in before if not name.startswith("dcmn.")]
    assert {int(torch.linalg.matrix_rank(change, atol=1e-5)) for change in changes if change.any()} == {2}


@pytest.mark.parametrize("settings", [{"layout": "separate"}, {"layout": "single-pass"}, {"matching": "none"}])
def test_a_model_is_served_as_it_was_trained(train_tiny, tmp_path, settings):
    result = whichone.evaluate(train_tiny("dcmn", tmp_path, epochs=1, **settings), tiny.bank())
    assert f"{result.accuracy:.1%} right" in (tmp_path / "README.md").read_text()


def test_a_baseline_that_cannot_see_the_passage_is_refused(train_tiny, tmp_path):
    with pytest.raises(InputError, match="would see only the options"):
        train_tiny("dcmn", tmp_path, layout="separate", matching="none")


def test_frozen_embeddings_stay_as_they_are(train_tiny, tmp_path):
    bert = tiny.bert(tmp_path / "bert")
    train_tiny("dcmn", tmp_path / "run", encoder=bert, tune_embeddings=False, attention_dropout=False, epochs=1)
    before, after = load_file(bert / "model.safetensors"), DCMNForMultipleChoice.from_pretrained(tmp_path / "run").stack
    same = [name for name, weight in after.state_dict().items() if torch.equal(weight, before[name])]
    assert same == ["embeddings.word_embeddings.weight"]
    assert after.encoder.layer[0].attention.self.dropout.p == 0


def test_max_length_must_fit_the_encoder(train_tiny, tmp_path):
    with pytest.raises(InputError, match="at most 96 tokens"):
        train_tiny("dcmn", tmp_path / "run", encoder=tiny.encoder(tmp_path / "roberta", "roberta"), max_length=97)
