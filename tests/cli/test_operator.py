"""An operator's commands, beside a running server."""

import csv
import io
import re
from dataclasses import replace
from pathlib import Path

import pytest

import everken
from everken.domain.plans import OPERATIONS
from everken.domain.tenancy import Fact
from everken.engine.candidates import NewMemory
from everken.engine.remember import remember
from everken.engine.tenants import operator_call
from everken.engine.upkeep import EMBEDDER_FACT
from everken.settings import PREFIX, Settings
from tests.support.commands import answer, run, said


def status(api):
    return api.request("GET", "/v1/memories").status_code


def test_a_tenant_is_listed_renamed_moved_suspended_and_let_back(site):
    site.api.remember("I keep bees")
    said("tenants", "update", site.tenant, "--name", "Acme Ltd", "--plan", "awakened")
    (listed,) = answer("tenants", "list")
    assert (listed["name"], listed["plan"], listed["memories"]) == ("Acme Ltd", "awakened", 1)
    assert "Acme Ltd" in said("tenants", "list")
    said("tenants", "suspend", site.tenant)
    assert status(site.api) == 403
    said("tenants", "suspend", site.tenant, "--undo")
    assert status(site.api) == 200


def test_deleting_a_tenant_needs_a_yes_erases_its_text_and_keeps_its_statement(site):
    site.api.remember("I keep quokkas")
    assert run("tenants", "delete", site.tenant).code == 2
    assert status(site.api) == 200
    assert answer("tenants", "delete", site.tenant, "--yes")["status"] == "done"
    assert status(site.api) == 401
    assert b"quokkas" not in site.backend.stored_bytes()
    assert "remember" in [line["operation"] for line in answer("usage", "--all")]


def test_a_plan_changes_only_where_named_and_holds_on_the_next_call(site):
    said("plans", "set", "tiny", "--capacity", "1", "--price", "default=5")
    said("tenants", "update", site.tenant, "--plan", "tiny")
    site.api.remember("I keep bees")
    assert site.api.request("POST", "/v1/memories", {"items": [{"content": "I sail"}]}).status_code == 429
    changed = answer("plans", "set", "tiny", "--capacity", "none", "--price", "recall=7")
    assert changed["priceMicros"] == {"default": 5, "recall": 7}
    site.api.remember("I sail")
    assert changed in answer("plans", "list")
    assert "tiny" in said("plans", "list")


def test_a_key_is_minted_bound_listed_without_its_secret_and_revoked(site):
    minted = answer("keys", "create", "app", "--tenant", site.tenant, "--user", "ana")
    bound = replace(site.api, key=minted["key"])
    assert bound.remember("I keep bees")["userId"] == "ana"
    listing = said("keys", "list", "--tenant", site.tenant)
    assert minted["id"] in listing
    assert minted["key"] not in listing
    assert answer("keys", "revoke", minted["key"])["status"] == "revoked"
    assert (status(bound), status(site.api)) == (401, 200)


def test_a_failed_job_is_listed_and_finished_by_a_retry(site):
    id = site.api.queue_turn("I keep bees")
    site.backend.engine.store.jobs.update(
        site.tenant, id.removeprefix("job_"), lambda job: replace(job, status="failed", error="Disk full.")
    )
    assert [job["id"] for job in answer("jobs", "list", "--failed")] == [id]
    assert "Disk full." in said("jobs", "list")
    assert answer("jobs", "retry", id)[0]["status"] == "done"
    assert site.api.contents() == ["I keep bees"]
    assert answer("jobs", "list") == []


def test_a_monthly_statement_has_each_call_at_its_price_and_no_formula(site):
    said("tenants", "update", site.tenant, "--name", "=1+1", "--plan", "awakened")
    site.api.remember("I keep bees")
    for _ in range(3):
        site.api.recall("bees")
    site.backend.drain()
    rows = list(csv.DictReader(io.StringIO(said("usage", "--all", "--csv"))))
    assert [(row["name"], row["operation"], row["calls"], row["amount"]) for row in rows] == [
        ("'=1+1", "recall", "3", "0.000060"),
        ("'=1+1", "remember", "1", "0.000100"),
    ]
    assert "0.000160" in said("usage", "--tenant", site.tenant, "--month", rows[0]["month"])
    assert answer("usage", "--all", "--month", "2020-01") == []


def test_a_running_server_serves_what_was_restored_and_goes_on_writing(site, tmp_path):
    kept = site.api.remember("I keep bees")
    leaked = site.api.with_new_key()
    file = tmp_path / "monday.db"
    assert answer("backup", file)["memories"] == 1
    site.api.remember("I sail")
    site.api.user("ana").remember("I paint")
    site.api.ok("DELETE", f"/v1/memories/{kept['id']}?purge=true")
    said("keys", "revoke", leaked.key)
    assert run("restore", file).code == 2
    said("restore", file, "--yes")
    assert site.api.recall("bees") == site.api.contents() == ["I keep bees"]
    assert site.api.user("ana").contents() == []
    assert status(leaked) == 401
    assert site.api.billed()["remember"] == 3
    site.api.remember("I row")
    assert site.api.contents() == ["I row", "I keep bees"]


def test_a_backup_restores_into_an_empty_home(site, tmp_path, monkeypatch):
    site.api.remember("I keep bees")
    said("backup", tmp_path / "copy.db")
    monkeypatch.setenv("EVERKEN_HOME", str(tmp_path / "elsewhere"))
    said("restore", tmp_path / "copy.db")
    monkeypatch.setenv("EVERKEN_KEY", site.api.key)
    assert "I keep bees" in said("recall", "bees")


def test_a_backup_overwrites_nothing_and_a_damaged_one_restores_nothing(site, tmp_path):
    site.api.remember("I keep bees")
    file = tmp_path / "copy.db"
    said("backup", file)
    assert "exists" in run("backup", file).err
    file.write_bytes(file.read_bytes()[:10_000])
    assert "damaged" in run("restore", file, "--yes").err
    assert site.api.contents() == ["I keep bees"]


def test_reindex_embeds_what_has_no_vector_and_lets_the_store_change_model(site):
    hurried = site.backend.new_engine(embedding_seconds=0)
    remember(hurried, operator_call(hurried, site.tenant), [NewMemory(content="I keep bees")])
    hurried.store.directory.add(Fact(EMBEDDER_FACT, "another-model"))
    hurried.store.close()
    assert "everken reindex" in run("list").err
    assert answer("reindex")["embedded"] == 1
    assert answer("reindex")["embedded"] == 0
    assert run("list").code == 0


@pytest.mark.parametrize(
    ("arguments", "code", "cause"),
    [
        (["tenants", "suspend", "nobody"], 3, "No such tenant: nobody"),
        (["tenants", "create", "acme", "--plan", "gold"], 3, "No such plan: gold"),
        (["plans", "set", "x", "--price", "recal=1"], 2, "recall"),
        (["plans", "set", "x", "--calls", "-1"], 2, "--calls"),
        (["keys", "create", "--scope", "all"], 2, "memories:read"),
        (["jobs", "retry", "job_0"], 3, "job_0"),
        (["usage", "--all", "--month", "March"], 2, "2027-01"),
        (["restore", "missing.db"], 3, "missing.db"),
        (["backup", "new.db"], 2, "no store"),
    ],
)
def test_a_mistake_gets_its_cause_and_its_exit_code(arguments, code, cause):
    result = run(*arguments)
    assert result.code == code
    assert cause in result.err


def test_every_billed_operation_can_be_priced():
    source = "".join(path.read_text() for path in Path(everken.__file__).parent.glob("engine/*.py"))
    billed = set(re.findall(r'operation\(\s*engine,\s*call,\s*"(\w+)"', source))
    assert {"recall", "turns"} <= billed <= set(OPERATIONS)


def test_the_manual_names_every_setting():
    manual = (Path(__file__).parents[2] / "docs" / "operations.md").read_text()
    assert [name for name in Settings.model_fields if f"`{PREFIX}{name.upper()}`" not in manual] == []
