"""Secrets outside a memory's content."""

from everken.domain.memory import new_id
from tests.support.api import new_tenant


def token():
    return f"ghp_aB3d{new_id()}"


def test_a_secret_in_a_domain_or_an_entity_is_not_stored(api, backend):
    secret = token()
    memory = api.remember("The runner is in rack 4", domains=[secret], entities=[secret])
    api.ok("PATCH", f"/v1/memories/{memory['id']}", {"domains": ["ci", secret]})
    api.post("/v1/self-model/outcome", domain=secret, success=True)
    assert secret.encode() not in backend.stored_bytes()


def test_an_import_is_redacted_as_a_write_is(api, backend):
    secret, source = token(), new_tenant(backend)
    source.configure(redactSecrets=False)
    source.remember(f"The runner uses {secret}", domains=[secret], entities=[secret])
    source.post("/v1/self-model/outcome", domain=secret, success=True)
    assert api.ok("POST", "/v1/import", content=source.request("GET", "/v1/export").content)["imported"] == 2
    assert secret not in api.request("GET", "/v1/export").text


def test_a_topic_key_or_a_speaker_loses_its_secret_and_still_differs_from_others(api, backend):
    one, other = token(), token()
    for content, secret in (("It runs the tests", one), ("It signs builds", other), ("It is retired", one)):
        memory = api.remember(content, topicKey=f"token={secret}", speaker=secret)
    assert api.contents() == ["It is retired", "It signs builds"]
    assert api.remember("It is back", topicKey=memory["topicKey"])["supersedes"] == memory["id"]
    said = {"role": "user", "content": "I keep bees", "name": other}
    api.post("/mem0/v3/memories/add/", messages=[said], user_id="kim")
    stored = backend.stored_bytes()
    assert [secret for secret in (one, other) if secret.encode() in stored] == []


def test_the_longest_labels_with_secrets_and_a_blank_speaker_can_be_exported_and_imported(api):
    label = "x " * 120 + "password=hunter2"
    api.remember("I keep bees", entities=[label], domains=[label])
    api.post("/v1/self-model/outcome", domain=label, success=True)
    message = {"role": "user", "name": " ", "content": "I live in Oslo"}
    api.post("/mem0/v3/memories/add/", user_id="@default", messages=[message])
    exported = api.request("GET", "/v1/export").content
    assert api.user("copy").ok("POST", "/v1/import", content=exported)["imported"] == 3


def test_metadata_that_redaction_takes_past_its_limit_is_refused_since_it_could_not_be_imported(api):
    metadata = {"padding": "x " * 4_075, "note": "password=hunter2"}
    reply = api.request("POST", "/v1/memories", {"items": [{"content": "I keep bees", "metadata": metadata}]})
    assert reply.status_code == 400
    assert "with its secrets replaced" in reply.text
