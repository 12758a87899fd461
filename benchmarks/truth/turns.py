"""How well the rules tell turns that hold a fact from turns that do not, on parts never fitted on."""

import json
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks.truth.folders import SETS, data_folder
from everken.language.statements import extract


class Turn(NamedTuple):
    has_fact: bool
    kind: str
    message: str


def read_turns(pattern: str) -> list[Turn]:
    lines = (line for path in sorted(SETS.glob(pattern)) for line in path.read_text("utf-8").splitlines()[1:])
    rows = (line.split("\t", 2) for line in lines if line)
    return [Turn(label == "fact", kind, message.replace("\\n", "\n")) for label, kind, message in rows]


def read_msc(path: Path) -> list[Turn]:
    """The second half. A turn holds a fact when the data set's annotators wrote a persona line for it."""
    dialogues = [json.loads(line)["dialog"] for line in path.read_text("utf-8").splitlines()]
    half = dialogues[len(dialogues) // 2 :]
    return [Turn(bool(turn.get("persona_text")), "", turn["text"]) for dialogue in half for turn in dialogue]


def row(name: str, turns: Sequence[Turn], *, learn_from_questions: bool = False) -> str:
    started = time.process_time()
    learned = [bool(extract(t.message, learn_from_questions=learn_from_questions).statements) for t in turns]
    milliseconds = (time.process_time() - started) * 1_000 / len(turns)
    kept = _share(was for turn, was in zip(turns, learned, strict=True) if turn.has_fact)
    refused = _share(not was for turn, was in zip(turns, learned, strict=True) if not turn.has_fact)
    balanced = (kept + refused) / 2
    return f"| {name} | {len(turns):,} | {kept:.1%} | {refused:.1%} | {balanced:.3f} | {milliseconds:.2f} |"


def _share(outcomes: Iterable[bool]) -> float:
    counted = list(outcomes)
    return sum(counted) / len(counted)


def main(data: Path) -> None:
    print("| Set | Turns | Fact-bearing learned | Others refused | Balanced accuracy | CPU ms a turn |")
    print("|---|---|---|---|---|---|")
    print(row("Held-out turns, model-labelled", read_turns("turns_report*.tsv")))
    sessions = {path.name.split(".")[0]: read_msc(path) for path in sorted((data / "msc").glob("*.jsonl"))}
    if not sessions:
        print(f"\nMSC was not measured: no .jsonl files in {data / 'msc'}.")
        return
    sessions["both"] = [turn for turns in sessions.values() for turn in turns]
    for name, turns in sessions.items():
        print(row(f"MSC {name.replace('_', ' ')}, second half", turns, learn_from_questions=True))


if __name__ == "__main__":
    main(data_folder(__doc__, "the folder that holds msc/"))
