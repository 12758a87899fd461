"""The user whose records no one else may see or change."""

from dataclasses import dataclass

from everken.api.ids import as_uuid
from tests.isolation.suite import OWNER, PRIVATE
from tests.support.api import Api, new_tenant


@dataclass
class Owner:
    """One user of one tenant, with a record of every kind."""

    tenant: Api
    ids: dict

    def state(self):
        api = self.tenant.user(OWNER)
        memories = api.get("/v1/memories", status=["active", "superseded", "forgotten"])["memories"]
        unread = [memory | {"accessCount": 0, "lastAccessedAt": 0} for memory in memories]
        return unread, api.tensions(), api.get("/v1/self-model")


def new_owner(backend):
    tenant = new_tenant(backend)
    api = tenant.user(OWNER)
    items = [
        {
            "content": f"I keep a {PRIVATE} bird",
            "entities": ["Aviary", PRIVATE],
            "tier": "L0",
            "agentId": "keeper",
        },
        {"content": f"The {PRIVATE} cage was sold"},
        {"content": f"The {PRIVATE} seed is millet"},
    ]
    memory, forgotten, purged = (each["id"] for each in api.post("/v1/memories", items=items)["stored"])
    api.ok("DELETE", f"/v1/memories/{forgotten}")
    api.post("/v1/self-model/outcome", domain=PRIVATE, success=False)
    tension = api.post("/v1/tensions", claimA=PRIVATE, claimB="b", actionableQuestion="?")["tension"]
    ids = {
        "memory": memory,
        "uuid": as_uuid(memory.removeprefix("mem_")),
        "forgotten": forgotten,
        "tension": tension["id"],
        "job": api.ok("DELETE", f"/v1/memories/{purged}?purge=true")["jobId"],
        "event": api.post("/mem0/v3/memories/add/", messages=f"I keep a {PRIVATE} bird")["event_id"],
        "key": tenant.session.post("/v1/keys", name=PRIVATE)["id"],
    }
    return Owner(tenant, ids)
