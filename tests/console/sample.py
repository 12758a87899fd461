"""An invented tenant with something on every page of the console."""

from everken.domain.limits import DAY
from tests.support.api import new_tenant

USER = "maya"
QUESTION = "where should we eat in Lisbon?"
_MEMORIES = [
    (88, "I live in Berlin.", {}),
    (
        70,
        "I am severely allergic to peanuts, so I check before I eat out.",
        {"tier": "L0", "domains": ["food"]},
    ),
    (61, "I prefer window seats on long flights.", {"domains": ["travel"]}),
    (45, "My rent is 1450 euros a month.", {}),
    (33, "I moved to Lisbon.", {}),
    (21, "I like to eat at small vegetarian restaurants.", {"domains": ["food"]}),
    (12, "We had a great dinner at a rooftop restaurant in Lisbon yesterday.", {"domains": ["food"]}),
    (6, "My sister Ana is visiting Lisbon in spring.", {"domains": ["family"]}),
    (2, "My rent is 1480 euros a month.", {}),
]


def sample_tenant(backend):
    """Its owner's session."""
    api = new_tenant(backend, "Acme Travel", plan_id="awakened")
    user, now = api.user(USER), backend.engine.clock()
    for days, content, fields in _MEMORIES:
        user.remember(content, observedAt=now - days * DAY, **fields)
    for _ in range(2):
        failure = {"failurePattern": "Booked in the wrong time zone", "strategy": "Confirm the local time"}
        user.post("/v1/self-model/outcome", domain="scheduling", success=False, **failure)
        user.post("/v1/self-model/outcome", domain="restaurants", success=True)
    return api.session
