"""`chat:MODEL` against a real llama-server, which this starts on a free port of this computer and stops again.

    micromamba create -p llama -c conda-forge llama.cpp && pip install gguf
    python benchmarks/chat_server.py mc160.dev.tsv --server llama/bin/llama-server

The model, SmolLM2-135M-Instruct, answers at about chance. So the check is that the letters' probabilities through the
server are those that transformers gives for the same prompt, and that the server's real faults get clear messages.
"""

import argparse
import contextlib
import json
import os
import secrets
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import gguf
import httpx2
import numpy as np
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

import whichone
from whichone.backends import chat
from whichone.backends.hub import locate
from whichone.core import banks
from whichone.core.schema import LETTERS
from whichone.readers.chat_replies import stated_letter
from whichone.readers.served_chat import REQUESTS_AT_ONCE, request, token_of

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
CONTEXT = 2048  # For each request.


def write_gguf(network, tokenizer, path):
    """conda-forge's llama.cpp comes without its converter, so this writes the one architecture that is needed."""
    config, writer = network.config, gguf.GGUFWriter(path, "llama")
    writer.add_context_length(config.max_position_embeddings)
    writer.add_embedding_length(config.hidden_size)
    writer.add_block_count(config.num_hidden_layers)
    writer.add_feed_forward_length(config.intermediate_size)
    writer.add_head_count(config.num_attention_heads)
    writer.add_head_count_kv(config.num_key_value_heads)
    writer.add_layer_norm_rms_eps(config.rms_norm_eps)
    writer.add_rope_freq_base(config.rope_parameters["rope_theta"])

    tokens, special = tokenizer.convert_ids_to_tokens(range(config.vocab_size)), tokenizer.added_tokens_decoder
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType["CONTROL" if n in special else "NORMAL"] for n in range(len(tokens))])
    merges = json.loads(tokenizer.backend_tokenizer.to_str())["model"]["merges"]
    writer.add_token_merges([" ".join(pair) for pair in merges])
    writer.add_bos_token_id(config.bos_token_id)
    writer.add_eos_token_id(config.eos_token_id)
    writer.add_add_bos_token(False)
    writer.add_chat_template(tokenizer.chat_template)

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config.num_hidden_layers)
    for name, weight in network.named_parameters():
        values = weight.detach().numpy()
        if "q_proj" in name or "k_proj" in name:  # llama.cpp rotates neighbours, where transformers rotates halves.
            values = values.reshape(-1, 2, config.head_dim // 2, values.shape[1]).swapaxes(1, 2).reshape(values.shape)
        values = values.astype(np.float16 if values.ndim > 1 else np.float32)
        writer.add_tensor(names.get_name(name, try_suffixes=[".weight"]), values)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


@contextlib.contextmanager
def serving(program, model, key):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [program, "-m", model, "--host", "127.0.0.1", "--port", port, "--threads", torch.get_num_threads()]
    command += ["--parallel", REQUESTS_AT_ONCE, "--ctx-size", REQUESTS_AT_ONCE * CONTEXT, "--api-key", key]
    url, log = f"http://127.0.0.1:{port}", model.with_suffix(".log")
    with log.open("w") as file, subprocess.Popen(list(map(str, command)), stdout=file, stderr=file) as server:
        try:
            while not is_ready(url):
                if server.poll() is not None:
                    raise SystemExit(log.read_text()[-2000:])
                time.sleep(0.5)
            yield url
        finally:
            server.terminate()


def is_ready(url):
    with contextlib.suppress(httpx2.TransportError):
        return httpx2.get(f"{url}/health", trust_env=False).is_success
    return False


@torch.no_grad()
def own_probabilities(network, tokenizer, server, passage, question):
    """transformers' probabilities for the letters, after the words with which the server's reply opens."""
    prompt, letters = request(passage, question, as_json=True), LETTERS[: len(question.options)]
    reply = server.reply(prompt, letters)
    tokens = reply.tokens
    place = tokens.index(token_of(stated_letter(reply.text, question.options), tokens))
    text = tokenizer.apply_chat_template(
        [{"role": "user", "content": prompt}], add_generation_prompt=True, tokenize=False
    )
    ids = tokenizer(text + "".join(token.token for token in tokens[:place]), return_tensors="pt").input_ids
    shares = network(ids, logits_to_keep=1).logits[0, -1].softmax(0)
    summed = torch.stack([shares[tokenizer.convert_tokens_to_ids([each, f"Ġ{each}"])].sum() for each in letters])
    return (summed / summed.sum()).numpy()


def refusal(action):
    try:
        action()
    except whichone.InputError as error:
        return str(error)
    raise SystemExit("A fault went unreported.")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data")
    parser.add_argument("--server", default="llama-server")
    parser.add_argument("--questions", type=int, default=12)
    arguments = parser.parse_args()

    bank, folder = banks.sample(banks.keyed(whichone.read(arguments.data)), arguments.questions), locate(MODEL).folder
    network = AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32)
    tokenizer = AutoTokenizer.from_pretrained(folder)
    with tempfile.TemporaryDirectory() as temporary:
        write_gguf(network, tokenizer, model := Path(temporary, "smollm2.gguf"))
        os.environ[chat.KEY] = key = secrets.token_hex()
        with serving(arguments.server, model, key) as url:
            reader, server = whichone.load("chat:smollm2", url=url), chat.ChatServer(url, "smollm2")
            result = whichone.evaluate(reader, bank)
            warnings = [warning for answer in result.answers for warning in answer.warnings]
            print(
                f"{reader.backend}: {result.correct} of {result.total} right; {len(warnings)} warnings",
                *warnings,
                sep="\n",
            )
            own = [own_probabilities(network, tokenizer, server, p.text, q) for p in bank for q in p.questions]
            pairs = list(zip(own, result.answers, strict=True))
            same = sum(shares.argmax() == answer.index for shares, answer in pairs)
            gaps = [np.abs(shares - answer.probabilities).max() for shares, answer in pairs]
            print(f"Against transformers: {same} answers are the same; a question's largest gap in probability has")
            print(f"a median of {np.median(gaps):.3f} and a maximum of {max(gaps):.3f}")
            print("Too long:", refusal(lambda: reader.answer("Mina rows. " * CONTEXT, "Who rows?", ["Tom", "Mina"])))
            print("Wrong path:", refusal(lambda: whichone.load("chat:smollm2", url=f"{url}/v2")))
            os.environ[chat.KEY] = "wrong"
            print("Wrong key:", refusal(lambda: whichone.load("chat:smollm2", url=url)))


if __name__ == "__main__":
    main()
