"""Refits extraction's classifier and its list of everyday words on the fitting sets in benchmarks/sets."""

import textwrap
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from benchmarks.truth.folders import SETS
from benchmarks.truth.turns import Turn, read_turns
from everken.language import labels, statements
from everken.language.labels.english import WORDS
from everken.language.labels.lexicon import words_of
from everken.language.statements.durability import BIAS, CODES, WEIGHTS_FILE
from everken.language.statements.extraction import read_message
from everken.language.statements.features import features_of
from everken.language.statements.wording import find

NOTE = (
    "# Made from benchmarks/sets/turns_fit*.tsv and pairs_fit.tsv by `python -m benchmarks.truth.fit_turns`."
)
SCALE = 100
MIN_COUNT = 2
STRENGTH = 1.5
LEAN = 0.1
"""Added to the bias: a lost fact costs more than a stored triviality."""
PLAIN, PLAIN_WEIGHT = "plain", 0.4
CODE_OF_KIND = {
    "command": "command",
    "temporary": "conversation_only",
    "state": "passing_state",
    "hypothetical": "hypothetical",
    "pasted": "pasted",
    "echo": "echo",
}


def plain_facts() -> list[Turn]:
    """The statements of the fitting pairs, which are terser than turns and more often about things."""
    lines = (SETS / "pairs_fit.tsv").read_text("utf-8").splitlines()[1:]
    texts = dict.fromkeys(text for line in lines for text in line.split("\t")[1:3])
    return [Turn(True, PLAIN, text) for text in texts if not find("cue_for_now", text)]


def clauses_of(turn: Turn) -> list[str]:
    """The clauses that the rules leave to the classifier."""
    asked: list[str] = []

    def note(clause: str) -> str:
        asked.append(clause)
        return "chatter"

    read_message(turn.message, note)
    return asked


def fit(turns: Sequence[Turn]) -> dict[str, list[int]]:
    """Each feature's weight for durability, then for each refusal code unless those are all zero."""
    # A question's label says nothing about the statements beside it.
    turns = [turn for turn in turns if turn.kind != "question"]
    examples = [(number, clause) for number, turn in enumerate(turns) for clause in clauses_of(turn)]
    owners = np.array([number for number, _ in examples])
    vectorizer = CountVectorizer(analyzer=features_of, min_df=MIN_COUNT)
    matrix = vectorizer.fit_transform(clause for _, clause in examples).astype(float)
    # Halving a column quadruples its penalty: a pair should only correct what its two parts say.
    sizes = np.array([0.5 if "&" in name else 1.0 for name in vectorizer.get_feature_names_out()])
    matrix = matrix.multiply(sizes).tocsr()
    has_fact = np.array([turns[number].has_fact for number in owners])
    weights = np.array([PLAIN_WEIGHT if turns[number].kind == PLAIN else 1.0 for number in owners])
    durable = _fit_durability(matrix, has_fact, owners, weights)
    codes = [CODES.index(CODE_OF_KIND.get(turns[number].kind, "chatter")) for number in owners[~has_fact]]
    coder = LogisticRegression(C=1.0, max_iter=500).fit(matrix[~has_fact], codes)
    code_weights = coder.coef_.T * (np.abs(coder.coef_).max(axis=0) >= 0.2)[:, None]
    table = np.column_stack([durable.coef_[0], code_weights]) * sizes[:, None]
    table = np.vstack([[durable.intercept_[0] + LEAN, *coder.intercept_], table])
    names = [BIAS, *vectorizer.get_feature_names_out()]
    rows = zip(names, np.rint(table * SCALE).astype(int).tolist(), strict=True)
    return {name: row if any(row[1:]) else row[:1] for name, row in rows if any(row[1:]) or abs(row[0]) >= 4}


def _fit_durability(matrix: Any, has_fact: Any, owners: Any, weights: Any) -> Any:
    """A fact-bearing turn may hold chatter too, so of its clauses only the likely ones count as facts."""
    used = ~has_fact | (np.bincount(owners)[owners] == 1)
    for _ in range(3):
        model = LogisticRegression(C=STRENGTH, max_iter=500)
        scores = model.fit(matrix[used], has_fact[used], weights[used]).decision_function(matrix)
        best = np.full(owners.max() + 1, -np.inf)
        np.maximum.at(best, owners, scores)
        used = ~has_fact | (scores == best[owners]) | (scores > 1)
    return model


def everyday_words(turns: Sequence[Turn]) -> list[str]:
    """Words mostly written in lower case by writers who capitalise names."""
    prose = (turn.message for turn in turns if turn.kind != "pasted" and turn.message[0].isupper())
    seen = Counter(word for text in prose if text.isascii() for word in words_of(text)[1:] if word.isalpha())
    plain = {word for word in seen if word.islower() and len(word) > 2 and seen[word] > seen[word.title()]}
    return sorted(plain - WORDS.words("foreign") - WORDS.words("common") - WORDS.words("function"))


def main() -> None:
    turns = read_turns("turns_fit*.tsv") + plain_facts()
    words = textwrap.fill(" ".join(everyday_words(turns)), 120)
    Path(labels.__file__).with_name("seen.txt").write_text(f"{NOTE}\n[seen]\n{words}\n", "utf-8")
    rows = ["\t".join([name, *map(str, row)]) for name, row in fit(turns).items()]
    heading = f"# Feature, then hundredths of log-odds for: durable, {', '.join(CODES)}."
    Path(statements.__file__).with_name(WEIGHTS_FILE).write_text(
        "\n".join([NOTE, heading, *rows, ""]), "utf-8"
    )
    print(f"Fitted {len(rows):,} features on {len(turns):,} turns.")


if __name__ == "__main__":
    main()
