"""A tenant's HTTP client, with shorthands for the v1 calls that most tests make."""

from collections import Counter
from dataclasses import dataclass, field, replace
from urllib.parse import quote

from everken.engine.tenants import create_tenant


@dataclass(frozen=True)
class Api:
    backend: object
    tenant_id: str
    key: str
    headers: dict = field(default_factory=dict)

    def request(self, method, path, json=None, *, headers=None, **options):
        """The raw response."""
        sent = {"Authorization": f"Bearer {self.key}", **self.headers, **(headers or {})}
        return self.backend.http.request(method, path, json=json, headers=sent, **options)

    def ok(self, method, path, json=None, **options):
        """The body of a response that must succeed."""
        response = self.request(method, path, json, **options)
        assert response.is_success, response.text
        return response.json()

    def get(self, path, **params):
        return self.ok("GET", path, params=params or None)

    def post(self, path, **body):
        return self.ok("POST", path, body)

    def with_headers(self, headers):
        return replace(self, headers=self.headers | headers)

    def user(self, user_id):
        return self.with_headers({"X-User-ID": quote(user_id, safe="")})

    @property
    def session(self):
        engine = self.backend.engine
        return replace(self, key=engine.sessions.issue(self.tenant_id, engine.clock()))

    def with_new_key(self, **request):
        return replace(self, key=self.session.post("/v1/keys", **{"name": "test"} | request)["key"])

    def configure(self, **settings):
        self.session.ok("PATCH", "/v1/settings", settings)

    def write(self, content, **fields):
        """The whole reply to storing one memory."""
        return self.post("/v1/memories", items=[{"content": content, **fields}])

    def remember(self, content, **fields):
        """The memory that was stored, or folded into."""
        reply = self.write(content, **fields)
        return (reply["stored"] + reply["mergedInto"])[0]

    def turn(self, message, response="Noted.", **fields):
        return self.post("/v1/turns", userMessage=message, assistantResponse=response, **fields)

    def queue_turn(self, message, **fields):
        """The id of its job."""
        return self.turn(message, **{"async": True}, **fields)["jobId"]

    def recall(self, query, **fields):
        """The contents found, best first."""
        return [hit["memory"]["content"] for hit in self.post("/v1/recall", query=query, **fields)["results"]]

    def contents(self, **filters):
        """The contents listed, last written first."""
        return [memory["content"] for memory in self.get("/v1/memories", **filters)["memories"]]

    def memory(self, id):
        return self.get(f"/v1/memories/{id}")["memory"]

    def tensions(self, status="active"):
        return self.get("/v1/tensions", status=status)["tensions"]

    def billed(self):
        """Calls by operation, over all days, since a test may run past midnight."""
        return sum((Counter(day["calls"]) for day in self.get("/v1/usage")["days"]), Counter())


def new_tenant(backend, name="test", **options):
    minted = create_tenant(backend.engine, name, **options)
    return Api(backend, minted.key.tenant_id, minted.token)
