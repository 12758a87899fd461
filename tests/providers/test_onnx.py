import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest

from everken.domain.errors import ModelFailure
from everken.ports.models import vectors_of
from everken.providers.onnx import MODEL_FILE, TOKENIZER_FILE, OnnxEmbedder, fetch_model
from tests.support.serving import in_background


def test_vectors_are_of_unit_length_and_follow_meaning(embedder):
    dog, puppy, tax = vectors = vectors_of(embedder.embed(["a dog", "a puppy", "quarterly tax return"]))
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-5)
    assert dog @ puppy > 0.6 > 0.3 > dog @ tax


def test_a_vector_depends_on_neither_companions_nor_threads(embedder):
    texts = [f"note {number} " * number for number in range(1, 9)]
    with ThreadPoolExecutor(4) as pool:
        alone = list(pool.map(lambda text: vectors_of(embedder.embed([text]))[0], texts))
    assert np.array_equal(vectors_of(embedder.embed(texts)), alone)


def test_each_word_has_one_vector_however_the_tokenizer_cuts_it(embedder):
    [reading] = embedder.embed(["Zoë's ClickHouse, again!"])
    assert reading.words == ["zoe", "s", "clickhouse", "again"]
    assert reading.word_vectors.shape == (4, len(reading.vector))


def test_odd_texts_are_embedded(embedder):
    assert np.isfinite(vectors_of(embedder.embed(["", "\ud800", "word " * 5_000]))).all()
    assert embedder.embed([]) == []


def test_a_long_run_of_marks_does_not_crowd_out_the_words_after_it(embedder):
    short, long = vectors_of(
        embedder.embed([f"{'-=' * times} the ferry leaves at nine" for times in (10, 5_000)])
    )
    assert np.array_equal(short, long)


def test_texts_that_the_model_cannot_read_are_told_apart(embedder):
    coffee, same, meeting = vectors_of(
        embedder.embed(["ฉันชอบดื่มกาแฟตอนเช้า", "ฉันชอบดื่มกาแฟ", "พรุ่งนี้มีประชุมบ่ายสาม"])
    )
    assert coffee @ same > 0.7 > 0.4 > coffee @ meeting


def test_a_named_folder_is_read(embedder, tmp_path):
    (tmp_path / MODEL_FILE).parent.mkdir()
    for name in (MODEL_FILE, TOKENIZER_FILE):
        (tmp_path / name).symlink_to(fetch_model() / name)
    assert np.array_equal(
        vectors_of(OnnxEmbedder(tmp_path).embed(["tea"])), vectors_of(embedder.embed(["tea"]))
    )


def test_a_folder_without_the_model_names_the_missing_file(tmp_path):
    with pytest.raises(ModelFailure, match=f"has no {MODEL_FILE}"):
        OnnxEmbedder(tmp_path).embed(["tea"])


def test_a_damaged_model_is_a_clear_error(tmp_path):
    (tmp_path / MODEL_FILE).parent.mkdir()
    (tmp_path / MODEL_FILE).write_text("not a model")
    (tmp_path / TOKENIZER_FILE).symlink_to(fetch_model() / TOKENIZER_FILE)
    with pytest.raises(ModelFailure, match="Could not load"):
        OnnxEmbedder(tmp_path).embed(["tea"])


class RefusingHub(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_error(403)

    do_HEAD = do_GET


def test_a_failed_download_is_a_clear_error(tmp_path):
    """In a process of its own, since the hub's client reads its settings on import."""
    with in_background(HTTPServer(("127.0.0.1", 0), RefusingHub)) as hub:
        settings = {"HF_HOME": str(tmp_path), "HF_ENDPOINT": hub}
        program = "from everken.providers.onnx import OnnxEmbedder; OnnxEmbedder().embed(['tea'])"
        settings["PYTHONPATH"] = os.pathsep.join(sys.path)
        run = subprocess.run([sys.executable, "-c", program], env=settings, capture_output=True, text=True)
    assert "ModelFailure: Could not download" in run.stderr
    assert "name a folder" in run.stderr
