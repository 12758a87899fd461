"""Embeddings from an endpoint, and `everken reindex` when the embedder changes."""

import json

import numpy as np
import pytest
from starlette.responses import JSONResponse
from typer.testing import CliRunner

from everken import Client
from everken.cli.main import app
from everken.client.errors import ServerError
from everken.domain.errors import ModelFailure
from everken.ports.models import vectors_of
from everken.providers.endpoint import Endpoint
from everken.providers.remote_embedder import BATCH, RemoteEmbedder
from tests.models.scripted import status

CAR = "I drive a red Volvo"


@pytest.fixture
def hosted(model):
    return RemoteEmbedder(Endpoint(model.url), "small")


def rows(*vectors):
    return JSONResponse({"data": [{"index": at, "embedding": each} for at, each in enumerate(vectors)]})


def reindex():
    return json.loads(CliRunner().invoke(app, ["reindex", "--json"], catch_exceptions=False).stdout)


def found_by_meaning():
    with Client.local() as client:
        return client.recall("what car do I own?")[0].memory.content


def test_vectors_are_unit_and_in_the_order_of_the_texts(hosted, model):
    vectors = vectors_of(hosted.embed([CAR, *["I keep bees"] * BATCH, CAR]))
    assert [len(body["input"]) for body in model.bodies] == [BATCH, 2]
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1)
    assert vectors[0] @ vectors[-1] > 0.99 > vectors[0] @ vectors[1]


def test_a_secret_is_never_sent(hosted, model):
    hosted.embed(["export RELAY_TOKEN=q8Zr1LmX4vT7bN2cK9wY5hD3fG6jP0sA8eU1iO4z"])
    assert "RELAY_TOKEN" in model.heard and "q8Zr" not in model.heard


@pytest.mark.parametrize("bad", [rows(), rows([0, 0]), rows([1, 2, 3]), rows([1, None]), status(429)])
def test_a_reply_that_cannot_be_used_is_a_failure(hosted, model, bad):
    model.will(rows([1, 2]), bad)
    hosted.embed(["a"])
    with pytest.raises(ModelFailure):
        hosted.embed(["b"])


def test_reindex_switches_the_embedder_resumes_after_a_failure_and_switches_back(
    model, tmp_path, monkeypatch
):
    monkeypatch.setenv("EVERKEN_HOME", str(tmp_path))
    with Client.local() as client:
        client.remember(CAR)
        client.remember("I keep bees")
    with monkeypatch.context() as changed:
        changed.setenv("EVERKEN_MODEL_URL", model.url)
        changed.setenv("EVERKEN_EMBEDDING_MODEL", "small")
        model.will(status(503))
        with pytest.raises(ModelFailure):
            reindex()
        with pytest.raises(ServerError, match="everken reindex"):
            Client.local()
        assert reindex() == {"embedded": 2, "embedder": "remote:small"}
        assert reindex()["embedded"] == 0
        assert found_by_meaning() == CAR and "what car" in model.heard
        model.will(status(503))
        with Client.local() as client:
            with pytest.raises(ServerError, match="embedding model"):
                client.remember("I keep goats")
            assert client.stats().memories.total == 2
    assert reindex()["embedded"] == 2
    assert found_by_meaning() == CAR
