# /// script
# requires-python = ">=3.11"
# dependencies = ["gguf>=0.17", "huggingface-hub>=0.30", "ml-dtypes>=0.5", "numpy>=2", "safetensors>=0.5"]
# ///
"""Convert SmolLM2-135M-Instruct (Apache-2.0) to the GGUF file that the llama-server tests use.

uv run --no-project .ci/tiny_model.py FILE
"""

import json
import os
import sys
from pathlib import Path

import gguf
import ml_dtypes  # noqa: F401  (teaches NumPy the bfloat16 that the weights are stored in)
import numpy as np
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file

REPOSITORY = "HuggingFaceTB/SmolLM2-135M-Instruct"
Q8_0 = gguf.GGMLQuantizationType.Q8_0


def published(name: str) -> dict:
    return json.loads(Path(hf_hub_download(REPOSITORY, name)).read_text(encoding="utf-8"))


def add_shape(writer: gguf.GGUFWriter, config: dict) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])


def add_tokenizer(writer: gguf.GGUFWriter, config: dict) -> None:
    tokenizer = published("tokenizer.json")
    ids = tokenizer["model"]["vocab"]
    tokens = sorted(ids, key=ids.get)
    special = {token["content"] for token in tokenizer["added_tokens"] if token["special"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens])
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(published("tokenizer_config.json")["chat_template"])


def add_weights(writer: gguf.GGUFWriter, config: dict) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    head_size = config["hidden_size"] // config["num_attention_heads"]
    # Rotary embeddings pair each row of a head with the one half a head on; llama.cpp wants the two side by side.
    paired = np.arange(head_size).reshape(2, -1).T.ravel()
    for source, stored in sorted(load_file(hf_hub_download(REPOSITORY, "model.safetensors")).items()):
        name, weights = names.get_name(source, try_suffixes=[".weight"]), stored.astype(np.float32)
        if name.endswith(("attn_q.weight", "attn_k.weight")):
            weights = np.concatenate([head[paired] for head in np.split(weights, len(weights) // head_size)])
        if weights.ndim == 1:
            writer.add_tensor(name, weights)
        else:
            writer.add_tensor(name, gguf.quantize(weights, Q8_0), raw_dtype=Q8_0)


def convert(target: Path) -> None:
    config = published("config.json")
    target.parent.mkdir(parents=True, exist_ok=True)
    # Written aside and renamed, so that an interrupted run leaves nothing that looks finished.
    partial = target.with_suffix(f".{os.getpid()}.partial")
    writer = gguf.GGUFWriter(partial, "llama")
    add_shape(writer, config)
    add_tokenizer(writer, config)
    add_weights(writer, config)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    partial.replace(target)


if __name__ == "__main__":
    convert(Path(sys.argv[1]))
