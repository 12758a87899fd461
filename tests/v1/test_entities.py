"""The list of entities follows every change, without reading each memory again."""

from everken.search.working_set import WorkingSet


def listed(api, limit=100):
    found, paging = [], {}
    while paging is not None:
        page = api.get("/v1/entities", limit=limit, **paging)
        found += [(each["name"], each["count"]) for each in page["entities"]]
        paging = page["nextCursor"] and {"cursor": page["nextCursor"]}
    return found


def test_names_are_counted_in_live_memories_under_their_first_spelling(api, backend):
    assert listed(api) == []
    first = api.remember("they share an office", entities=["Ghent", "ODILE"])
    assert listed(api) == [("Ghent", 1), ("ODILE", 1)]
    api.remember("she speaks three languages", entities=["Odile"])
    api.remember("the lift is broken", entities=["Annex"], validUntil=backend.clock() + 60_000)
    assert listed(api) == listed(api, 1) == [("ODILE", 2), ("Ghent", 1), ("Annex", 1)]
    api.remember("she speaks three languages", entities=["annex"])
    assert listed(api, 2) == [("ODILE", 2), ("annex", 2), ("Ghent", 1)]
    api.ok("DELETE", f"/v1/memories/{first['id']}")
    assert listed(api) == [("annex", 2), ("Odile", 1)]
    api.post(f"/v1/memories/{first['id']}/restore")
    backend.clock.advance(seconds=120)
    assert listed(api) == [("ODILE", 2), ("Ghent", 1), ("annex", 1)]
    api.ok("DELETE", f"/v1/memories/{first['id']}?purge=true")
    assert listed(api) == [("Odile", 1), ("annex", 1)]


def test_a_list_does_not_walk_the_memories_of_a_loaded_space(api, monkeypatch):
    api.remember("they share an office", entities=["Odile"])
    monkeypatch.delattr(WorkingSet, "at")
    assert listed(api) == [("Odile", 1)]
