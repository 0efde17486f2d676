"""Tiny random encoders and a tiny bank, built in memory. The same seed gives the same weights on every machine."""

import string
import zlib

import numpy as np

from whichone import Passage, Question

COLOURS = ["red", "blue", "green", "black", "white", "brown", "pink", "grey"]
THINGS = ["kite", "boat", "door", "coat", "lamp", "bike"]
WORDS = "Read the article and answer question Article Question Options Answer The is What colour It was new".split()  # noqa: SIM905

SMALL_WORDS = {"vectors": "random", "embedding_size": 32, "hidden": 24}
FAST = {"dropout": 0, "learning_rate": 0.01, "batch_size": 4, "schedule": "constant", "patience": 0}


def bank():
    """Six passages with twelve questions, which have from two to eight options."""
    passages = []
    for n, thing in enumerate(THINGS):
        other = THINGS[n - 1]
        questions = []
        for asked, colour, count in ((thing, n, 2 + n), (other, n + 2, 8 - n)):
            key = (n + colour) % count
            options = [COLOURS[(colour + place - key) % 8] for place in range(count)]
            questions.append(Question(f"What colour is the {asked}?", options, "ABCDEFGH"[key]))
        text = f"The {thing} is {COLOURS[n]}. {'It was new. ' * n}The {other} is {COLOURS[n + 2]}."
        passages.append(Passage(text, questions, level="short" if n < 2 else "long"))
    return passages


def rows(passages):
    """A bank as the rows that `whichone.nn`'s collators take."""
    return [
        {"passage": passage.text, "question": each.text, "options": list(each.options), "label": each.key_index}
        for passage in passages
        for each in passage.questions
    ]


def _save_tokenizer(folder, template, pair=None):
    from tokenizers import Tokenizer, models, pre_tokenizers, processors

    special = ["<pad>", "</s>", "<unk>", "<s>"]
    pieces = [*special, "▁", "▁(", *string.ascii_letters, *string.digits, *".,:?!()<>/_'-"]
    pieces += [f"▁{word}" for word in [*WORDS, *COLOURS, *THINGS, *"ABCDEFGH"]]
    tokenizer = Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces], unk_id=2))
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence([pre_tokenizers.WhitespaceSplit(), pre_tokenizers.Metaspace()])
    tokenizer.post_processor = processors.TemplateProcessing(
        single=template, pair=pair or f"{template} $B </s>", special_tokens=[("</s>", 1), ("<s>", 3)]
    )
    tokenizer.add_special_tokens(special)
    folder.mkdir(parents=True, exist_ok=True)
    tokenizer.save(str(folder / "tokenizer.json"))
    return len(pieces)


def _save_network(network, folder, seed):
    import torch

    for name, weight in network.named_parameters():
        noise = np.random.RandomState(zlib.crc32(f"{seed} {name}".encode())).standard_normal(weight.shape)
        weight.data = torch.from_numpy(0.25 * noise + ("norm.weight" in name.lower())).float()
    network.save_pretrained(folder)
    return folder


def t5(folder, seed=0, feed_forward="gated-gelu", width=16):
    from transformers import T5Config, T5ForConditionalGeneration

    sizes = {"d_model": width, "d_kv": 4, "d_ff": 24, "num_layers": 3, "num_decoder_layers": 1, "num_heads": 2}
    words = _save_tokenizer(folder, "$A </s>")
    config = T5Config(
        vocab_size=words, feed_forward_proj=feed_forward, decoder_start_token_id=0, dropout_rate=0.0, **sizes
    )
    return _save_network(T5ForConditionalGeneration(config), folder, seed)


def flan(folder, t5):
    """A model of the default's kind, on a tiny T5."""
    from whichone.backends.backend import Backend
    from whichone.backends.encoder import FrozenEncoder
    from whichone.backends.hub import locate
    from whichone.networks.inputs import Shortcuts
    from whichone.readers import flan, model_folder, prompts, signature

    model = locate(str(t5))
    encoder = FrozenEncoder(model, Backend("onnx", "cpu", "fp32", 1), (), Shortcuts(2, 2))
    weights = {"probe": signature.probe(prompts.SinglePass(model, wording=flan.WORDING), encoder)}
    settings = {"encoder": str(t5), "shared_layers": 2, "skipped_layers": 2, "reread_below": 0.8, "run_off": True}
    settings |= {"careful_shared_layers": 1, "careful_skipped_layers": 1}
    model_folder.write(
        model_folder.Saved(folder, model_folder.Header(model="t5-first-step", settings=settings), weights), "", {}
    )
    return folder


def encoder(folder, kind):
    """Each with its own arrangement of special tokens and segments. XLNet's class token comes last."""
    import transformers

    sizes = {"hidden_size": 16, "intermediate_size": 24, "num_hidden_layers": 2, "num_attention_heads": 2}
    ends = {"bos_token_id": 3, "cls_token_id": 3, "eos_token_id": 1, "sep_token_id": 1}
    templates, settings = {
        "bert": (("<s> $A </s>", "<s> $A </s> $B:1 </s>:1"), {**sizes, "max_position_embeddings": 96}),
        "roberta": (
            ("<s> $A </s>", "<s> $A </s> </s> $B </s>"),
            {**sizes, "max_position_embeddings": 98, "type_vocab_size": 1},
        ),
        "modernbert": (("<s> $A </s>", "<s> $A </s> $B </s>"), {**sizes, **ends}),
        "xlnet": (
            ("$A </s> <s>:2", "$A </s> $B:1 </s>:1 <s>:2"),
            {"d_model": 16, "d_inner": 24, "n_layer": 2, "n_head": 2},
        ),
    }[kind]
    words = _save_tokenizer(folder, *templates)
    config = transformers.AutoConfig.for_model(kind, vocab_size=words, pad_token_id=0, **settings)
    return _save_network(transformers.AutoModel.from_config(config), folder, 0)


def bert(folder):
    return encoder(folder, "bert")


def chat(folder):
    from transformers import LlamaConfig, LlamaForCausalLM, PreTrainedTokenizerFast

    sizes = {"hidden_size": 16, "intermediate_size": 24, "num_hidden_layers": 2, "num_attention_heads": 2}
    config = LlamaConfig(vocab_size=_save_tokenizer(folder, "$A"), max_position_embeddings=4096, **sizes)
    tokenizer = PreTrainedTokenizerFast(tokenizer_file=str(folder / "tokenizer.json"))
    tokenizer.chat_template = "<s> {{ messages[0].content }} </s>{% if add_generation_prompt %} <s> {% endif %}"
    tokenizer.save_pretrained(folder)
    return _save_network(LlamaForCausalLM(config), folder, 0)


def bart(folder):
    from transformers import BartConfig, BartForConditionalGeneration

    sizes = {
        f"{side}_{name}": 2 for side in ("encoder", "decoder") for name in ("layers", "attention_heads", "ffn_dim")
    }
    ids = {"pad_token_id": 0, "eos_token_id": 1, "bos_token_id": 3, "decoder_start_token_id": 1}
    config = BartConfig(vocab_size=_save_tokenizer(folder, "<s> $A </s>"), d_model=16, **ids, **sizes)
    return _save_network(BartForConditionalGeneration(config), folder, 0)
