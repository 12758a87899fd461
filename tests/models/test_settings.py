"""Nothing is sent until Everken's own variables say where."""

import pytest

from everken.bootstrap import build_engine, build_reasoner
from everken.domain.errors import ModelFailure
from everken.settings import read_settings
from tests.models.scripted import verdicts


def settings_from(monkeypatch, **variables):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    return read_settings()


def test_another_programs_variables_turn_nothing_on(monkeypatch, model, tmp_path):
    settings, problems = settings_from(
        monkeypatch, EVERKEN_HOME=str(tmp_path), OPENAI_API_KEY="theirs", OPENAI_BASE_URL=model.url, MODEL="m"
    )
    engine = build_engine(settings)
    engine.store.close()
    assert (engine.reasoner, problems) == (None, []) and not engine.embedder.name.startswith("remote:")


def test_another_programs_variables_change_neither_the_address_nor_the_headers(
    monkeypatch, model, closed_url
):
    theirs = dict.fromkeys(
        ("OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"), "theirs"
    )
    theirs |= dict.fromkeys(("OPENAI_BASE_URL", "http_proxy", "HTTP_PROXY", "ALL_PROXY"), closed_url)
    theirs |= {"OPENAI_CUSTOM_HEADERS": "X-Token: theirs", "NO_PROXY": "", "no_proxy": ""}
    settings, _ = settings_from(monkeypatch, EVERKEN_MODEL="tiny", EVERKEN_MODEL_URL=model.url, **theirs)
    model.will(verdicts("compatible"))
    assert build_reasoner(settings).judge("a", ["b"]) == ["compatible"]
    assert "theirs" not in str(model.headers) and "authorization" not in model.headers[0]


@pytest.mark.parametrize(
    "url", ["", "localhost:8080", "http://kim:hush@127.0.0.1/v1", "http://127.0.0.1?k=hush"]
)
def test_a_model_with_no_usable_url_is_off_and_a_problem(monkeypatch, url):
    settings, problems = settings_from(
        monkeypatch, EVERKEN_MODEL="tiny", EVERKEN_EMBEDDING_MODEL="small", EVERKEN_MODEL_URL=url
    )
    assert (settings.model, settings.embedding_model) == (None, None)
    assert "needs EVERKEN_MODEL_URL" in problems[-1] and "hush" not in str(problems)


def test_an_unusable_key_is_named_but_not_shown(monkeypatch):
    (problem,) = settings_from(monkeypatch, EVERKEN_MODEL_KEY="hush\nhush")[1]
    assert problem.startswith("EVERKEN_MODEL_KEY") and "hush" not in problem


def test_a_server_that_is_down_is_a_model_failure(monkeypatch, closed_url):
    settings, _ = settings_from(monkeypatch, EVERKEN_MODEL="tiny", EVERKEN_MODEL_URL=closed_url)
    with pytest.raises(ModelFailure, match="cannot be reached"):
        build_reasoner(settings).judge("a", ["b"])
