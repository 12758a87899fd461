"""The default embedder: int8 all-MiniLM-L6-v2, run in this process on one thread."""

import os
import re
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from everken.domain.errors import ModelFailure
from everken.ports.models import Reading, Vectors

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
MODEL_FILE = "onnx/model_quantized.onnx"
TOKENIZER_FILE = "tokenizer.json"
WIDTH = 384
MAX_TOKENS = 256
_UNKNOWN_TOKEN = 100
_MARKERS = 2
"""The tokens that open and close every text."""
_MARK_RUN = re.compile(r"([\W_]{12})[\W_]+")
"""Each mark costs as much as a word, and a rule of dashes says no more for being long."""


def fetch_model() -> Path:
    """The model's folder in the Hugging Face cache. The network is used only if it is not there yet."""
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from huggingface_hub import snapshot_download, try_to_load_from_cache

    files = [TOKENIZER_FILE, MODEL_FILE]
    tokenizer, model = (try_to_load_from_cache(REPOSITORY, name) for name in files)
    if isinstance(tokenizer, str) and isinstance(model, str):
        return Path(tokenizer).parent
    try:
        return Path(snapshot_download(REPOSITORY, allow_patterns=files))
    except Exception as error:  # The hub's transports share no base class.
        raise ModelFailure(
            f"Could not download {REPOSITORY} from Hugging Face ({type(error).__name__}). "
            f"Check the network, or name a folder that holds {MODEL_FILE} and {TOKENIZER_FILE}."
        ) from error


class OnnxEmbedder:
    """Loads on first use, from `folder` or else from the Hugging Face cache."""

    def __init__(self, folder: Path | None = None) -> None:
        self._folder = folder
        self._model: _Model | None = None
        self._loading = threading.Lock()

    @property
    def name(self) -> str:
        return REPOSITORY

    def embed(self, texts: Sequence[str]) -> list[Reading]:
        model = self._model or self._load()
        # One text a run: the model quantises activations over a whole batch, so batching would
        # make a vector depend on its companions.
        return [model.read(text) for text in texts]

    def _load(self) -> "_Model":
        with self._loading:
            if self._model is None:
                self._model = _Model(self._folder or fetch_model())
            return self._model


class _Model:
    def __init__(self, folder: Path) -> None:
        for name in (MODEL_FILE, TOKENIZER_FILE):
            if not (folder / name).is_file():
                raise ModelFailure(f"The embedding model's folder {folder} has no {name}.")
        try:
            self._tokenizer = _read_tokenizer(folder / TOKENIZER_FILE)
            self._session = _open_session(folder / MODEL_FILE)
        except Exception as error:  # onnxruntime's errors share no base class.
            raise ModelFailure(f"Could not load the embedding model in {folder}: {error}") from error

    def read(self, text: str) -> Reading:
        text = _MARK_RUN.sub(r"\1 ", text)
        # The tokenizer refuses lone surrogates, which JSON can carry.
        tokens = self._tokenizer.encode(text.encode(errors="replace").decode()).ids
        ids = np.array([tokens], np.int64)
        zeros = np.zeros(ids.shape, np.int64)
        inputs = {"input_ids": ids, "attention_mask": zeros + 1, "token_type_ids": zeros}
        states: Vectors = self._session.run(None, inputs)[0][0]
        vector = _unit(states.sum(axis=0))
        if unknown := tokens.count(_UNKNOWN_TOKEN):
            share = unknown / (ids.size - _MARKERS)
            vector = _unit(vector * (1 - share) ** 0.5 + _spelling(text) * share**0.5)
        return Reading(vector, *self._words(tokens, states))

    def _words(self, tokens: list[int], states: Vectors) -> tuple[list[str], Vectors]:
        """A word that the tokenizer cut into pieces has the sum of their vectors."""
        words: list[str] = []
        starts: list[int] = []
        for place, piece in enumerate(map(self._tokenizer.id_to_token, tokens)):
            if piece.isalnum():
                words.append(piece)
                starts.append(place)
            elif piece.startswith("##") and words:
                words[-1] += piece[2:]
                states[starts[-1]] += states[place]
        return words, states.take(starts, axis=0)


def _spelling(text: str) -> Vectors:
    """Hashed characters and pairs of them, to stand in for what the model cannot read.

    To the model all unknown words are one token, so any two texts in Thai would have the same vector.
    """
    read = text[: MAX_TOKENS * 4]
    pieces = {read[at : at + size] for at in range(len(read)) for size in (1, 2)}
    hashes = np.array([crc32(piece.encode(errors="replace")) for piece in pieces if not piece.isascii()], int)
    return _unit(np.bincount(hashes % WIDTH, np.where(hashes >> 31, 1, -1), WIDTH).astype(np.float32) + 1e-6)


def _unit(vector: NDArray[Any]) -> Vectors:
    unit: Vectors = vector / np.sqrt(vector @ vector)
    return unit


def _read_tokenizer(path: Path) -> Any:
    import tokenizers

    tokenizers.set_max_threads(1)
    tokenizer = tokenizers.Tokenizer.from_file(str(path))
    tokenizer.padding = None
    tokenizer.truncation = tokenizers.Truncation(MAX_TOKENS)
    return tokenizer.compile()


def _open_session(path: Path) -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.inter_op_num_threads = 1
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])
