"""Prints a Markdown table of recall quality through the HTTP API, beside two baselines."""

import argparse
from pathlib import Path

from benchmarks.recall.cache import DEFAULT_PATH, CachedEmbedder
from benchmarks.recall.measures import measures
from benchmarks.recall.retrievers import Retriever, Service, bm25, dense
from benchmarks.server import running_server


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.recall", description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of the public data sets")
    parser.add_argument(
        "--cache", type=Path, default=DEFAULT_PATH, help="where the dense baseline keeps vectors"
    )
    options = parser.parse_args()
    rows = measures(options.data)
    with running_server() as server, server.client() as client:
        systems: list[Retriever] = [Service(client), bm25, dense(CachedEmbedder(options.cache))]
        print("| Measure | Questions | Everken | BM25 | Dense |\n|---|--:|--:|--:|--:|")
        for row in rows:
            scores = " | ".join(f"{row.score(system):.3f}" for system in systems)
            print(f"| {row.name} | {row.questions} | {scores} |", flush=True)


if __name__ == "__main__":
    main()
