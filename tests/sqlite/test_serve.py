"""`everken serve`, as a process."""

import json
import os
import subprocess
import sys
import time

from benchmarks.server import running_server


def everken(home, *arguments, **settings):
    environment = os.environ | {"EVERKEN_HOME": str(home)} | settings
    return subprocess.run(
        [sys.executable, "-m", "everken", *arguments], env=environment, capture_output=True, text=True
    )


def test_a_server_shares_its_home_with_commands_runs_jobs_and_keeps_all_across_a_restart(tmp_path):
    with running_server(tmp_path, EVERKEN_CACHE_MB="plenty") as server, server.client() as http:
        assert "EVERKEN_CACHE_MB" in http.get("/v1/health").json()["problems"][0]
        created = json.loads(everken(tmp_path, "tenants", "create", "acme", "--json").stdout)
        token = json.loads(everken(tmp_path, "login", "--tenant", created["tenantId"], "--json").stdout)[
            "token"
        ]
        keys = http.get("/v1/keys", headers={"Authorization": f"Bearer {token}"}).json()
        assert created["key"].startswith(keys["keys"][0]["prefix"])

        busy = everken(tmp_path, "serve", "--port", server.url.rsplit(":", 1)[1])
        assert busy.returncode != 0
        assert "--port" in busy.stderr

        job = http.post("/v1/turns", json={"userMessage": "I keep bees", "async": True}).json()["jobId"]
        for _ in range(600):
            if http.get(f"/v1/jobs/{job}").json()["status"] == "done":
                break
            time.sleep(0.05)
        http.post("/v1/recall", json={"query": "bees"})

    with running_server(tmp_path) as again, again.client(server.key) as http:
        assert again.key == ""
        assert sum(day["calls"].get("recall", 0) for day in http.get("/v1/usage").json()["days"]) == 1
        assert [memory["content"] for memory in http.get("/v1/memories").json()["memories"]] == [
            "I keep bees"
        ]


def test_a_missing_model_stops_the_start_with_a_clear_message(tmp_path):
    result = everken(tmp_path, "serve", "--port", "0", EVERKEN_EMBEDDER_DIR=str(tmp_path / "nowhere"))
    assert result.returncode != 0
    assert "nowhere" in result.stderr
    assert "Traceback" not in result.stderr


STOPS_WHILE_EMBEDDING = """
import sys, threading
from everken.bootstrap import build_engine
from everken.engine import worker
from everken.settings import Settings

def endless_job(engine):
    while True:
        engine.embedder.embed(["I keep bees. " * 50])
        busy.set()

busy = threading.Event()
worker.sweep, worker._STOP_SECONDS = endless_job, 0.1
with worker.working(build_engine(Settings(home=sys.argv[1]))):
    busy.wait()
"""


def test_a_process_that_stops_while_a_job_embeds_ends_cleanly(tmp_path):
    result = subprocess.run([sys.executable, "-c", STOPS_WHILE_EMBEDDING, tmp_path], capture_output=True)
    assert (result.returncode, result.stderr) == (0, b"")
