"""How often statements are rightly folded, flagged as conflicts or left alone, with no LLM.

Our own pairs are written through the HTTP API into a space that holds some 300 other facts, so the
engine has to find the first statement before it can compare the second. The public pairs are compared
directly, which is the stricter test of a false alarm.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import httpx

from benchmarks.server import running_server
from benchmarks.truth.folders import SETS, data_folder
from benchmarks.truth.pair_sets import Pair, paws_pairs, persona_pairs, read_pairs, similarities
from everken.language.claims import compare

Judged = list[tuple[str, str]]
"""Each pair's label, and the relation found."""
Row = tuple[str, str, str, str]
CONFLICT = "conflicts supersedes"


def _write(client: httpx.Client, user: str, content: str, tier: str = "L1") -> Any:
    body = {"userId": user, "items": [{"content": content, "tier": tier}]}
    return client.post("/v1/memories", json=body).raise_for_status().json()


def _holder(reply: Any) -> str:
    """The memory that now holds what was written."""
    return str((reply["stored"] or reply["mergedInto"])[0]["id"])


def _relation(first: str, reply: Any) -> str:
    if _holder(reply) == first:
        return "restates"
    if any(memory["id"] == first for memory in reply["superseded"]):
        return "supersedes"
    return "conflicts" if any(t["claimA"]["memoryId"] == first for t in reply["tensions"]) else "compatible"


def _write_pairs(client: httpx.Client, pairs: Sequence[Pair], background: set[str]) -> Judged:
    judged = []
    for pair in pairs:
        first = _holder(_write(client, "pairs", pair.first))
        reply = _write(client, "pairs", pair.second)
        judged.append((pair.label, _relation(first, reply)))
        for id in {first, _holder(reply)} - background:
            # The second is 404 when it went with the first, as part of its history.
            client.delete(f"/v1/memories/{id}", params={"purge": True})
    return judged


def _share(judged: Judged, labels: str, relations: str) -> str:
    found = [relation in relations.split() for label, relation in judged if label in labels.split()]
    return f"{sum(found) / len(found):.1%} ({sum(found)} of {len(found)})"


def _engine_rows(client: httpx.Client) -> Iterator[Row]:
    facts = (SETS / "one_life.txt").read_text("utf-8").splitlines()
    # Pinned, so that no pair can displace them.
    background = {_holder(_write(client, "pairs", fact, "L0")) for fact in facts}
    for name, pattern in (("held-out pairs", "pairs_report.tsv"), ("cases (fitted)", "pairs_cases.tsv")):
        judged = _write_pairs(client, read_pairs(pattern), background)
        yield name, "conflicts caught", _share(judged, "conflict", CONFLICT), "≥ 80%"
        yield name, "compatible left alone", _share(judged, "compatible", "compatible"), "≥ 97%"
        yield name, "compatible superseded", _share(judged, "compatible", "supersedes"), ""
        yield name, "restatements folded", _share(judged, "duplicate", "restates"), "≥ 70%"
        yield name, "different facts folded", _share(judged, "differing conflict compatible", "restates"), "0"
    replies = [_write(client, "life", fact) for fact in facts]
    for measure, field in (
        ("false tensions", "tensions"),
        ("superseded", "superseded"),
        ("folded", "mergedInto"),
    ):
        yield "one life", measure, f"{sum(len(reply[field]) for reply in replies)} in {len(facts)} writes", ""


def _compare_pairs(pairs: Sequence[Pair], scores: Sequence[float]) -> Judged:
    return [(p.label, compare(p.first, p.second, s).relation) for p, s in zip(pairs, scores, strict=True)]


def _public_rows(data: Path) -> Iterator[Row]:
    fitted, unseen = (_compare_pairs(half, similarities(half)) for half in persona_pairs(data))
    for name, judged in (("second half", unseen), ("whole", fitted + unseen)):
        yield f"PersonaChat, {name}", "false conflicts", _share(judged, "compatible", CONFLICT), "≤ 1%"
    # Folding never looks at the cosine, so these need no embedding.
    fitted, unseen = (_compare_pairs(half, [1] * len(half)) for half in paws_pairs(data))
    for name, judged in (("second half", unseen), ("whole", fitted + unseen)):
        yield f"PAWS, {name}", "non-paraphrases merged", _share(judged, "differing", "restates"), "≤ 0.5%"


def main(data: Path) -> None:
    with running_server() as server, server.client() as client:
        rows = [*_engine_rows(client), *_public_rows(data)]
    print("| Set | Measure | Result | Target |\n|---|---|---|---|")
    for row in rows:
        print(f"| {' | '.join(row)} |")


if __name__ == "__main__":
    main(data_folder(__doc__))
