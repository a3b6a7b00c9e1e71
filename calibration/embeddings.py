"""Sentence embeddings from a small ONNX model that is downloaded once."""

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from calibration.review import Floats

if TYPE_CHECKING:
    from onnxruntime import InferenceSession
    from tokenizers import CompiledTokenizer

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
MAX_TOKENS = 256  # The length that the model was trained on.
WIDTH = 2 * 384
MODEL = f"{REPOSITORY} quantized, mean of {MAX_TOKENS} tokens, record and title"


class Unavailable(Exception):
    """The model is not on this machine and cannot be fetched."""


def embed(titles: Sequence[str], abstracts: Sequence[str]) -> Floats:
    """One row per record: a unit vector for its whole text, then one for its title."""
    rows = np.empty((len(titles), WIDTH), np.float16)
    for row, title, abstract in zip(rows, titles, abstracts, strict=True):
        row[:] = np.r_[_vector(f"{title} {abstract}"), _vector(title)]
    return rows


def _vector(text: str) -> Floats:
    # One text at a time: quantization is scaled per call, so in a batch each vector would depend on the others.
    tokenizer, session = _model()
    tokens = np.array([tokenizer.encode(text[: 20 * MAX_TOKENS]).ids])
    inputs = {"input_ids": tokens, "attention_mask": np.ones_like(tokens), "token_type_ids": np.zeros_like(tokens)}
    mean: Floats = session.run(None, inputs)[0][0].mean(axis=0)
    return mean / np.linalg.norm(mean)


@cache
def _model() -> tuple["CompiledTokenizer", "InferenceSession"]:
    from onnxruntime import InferenceSession, SessionOptions
    from tokenizers import Tokenizer, Truncation

    tokenizer = Tokenizer.from_file(_fetch("tokenizer.json"))
    tokenizer.padding = None
    tokenizer.truncation = Truncation(MAX_TOKENS)
    options = SessionOptions()
    options.intra_op_num_threads = 1  # More threads gain little on one short text, and would slow the site.
    session = InferenceSession(_fetch("onnx/model_quantized.onnx"), options, ["CPUExecutionProvider"])
    return tokenizer.compile(), session


def _fetch(name: str) -> str:
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url, try_to_load_from_cache

    if isinstance(path := try_to_load_from_cache(REPOSITORY, name), str):
        return path
    try:
        # The download retries for minutes on a machine with no network; this asks once.
        get_hf_file_metadata(hf_hub_url(REPOSITORY, name), timeout=10)
        return hf_hub_download(REPOSITORY, name)
    except Exception as error:  # The hub's client passes on whatever its HTTP library raises.
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise Unavailable(f"The embedding model {REPOSITORY} could not be downloaded: {cause}") from error
