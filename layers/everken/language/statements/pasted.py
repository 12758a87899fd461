"""Separates what a user pasted (code, logs, traces, other people's words) from what they wrote."""

import re
from collections.abc import Iterator
from itertools import groupby

from everken.language.identifiers import MARKER
from everken.language.labels import is_english
from everken.language.statements.outcome import Piece
from everken.language.statements.wording import find, opens

LINE_SAMPLE = 300
_FENCED = re.compile(r'(```.*?(?:```|\Z)|~~~.*?(?:~~~|\Z)|""".*?(?:"""|\Z))', re.DOTALL)
_COLON = re.compile(r":(?:\s|$)")
_CODE_SPAN = re.compile(rf"`[^`\n]{{1,200}}`|\S{{0,12}}://\S+|{MARKER.pattern}")
_SYMBOL = re.compile(r"[{}\[\]<>=|\\;*^]|\w\(|\(\)")
_PLAIN_WORD = re.compile(r"(?<!\S)[^\W\d_]+[,.]?(?!\S)")


def set_pasted_aside(text: str) -> Iterator[Piece]:
    """The text in order, each run of pasted lines refused as one piece."""
    for position, part in enumerate(_FENCED.split(text)):
        if position % 2:
            yield Piece(part, "pasted")
            continue
        for code, lines in groupby(_lines(part), key=lambda line: line.code):
            yield Piece("\n".join(line.text for line in lines), code)


def _lines(text: str) -> Iterator[Piece]:
    announced = in_output = False
    for line in text.splitlines():
        sample = line[:LINE_SAMPLE]
        if announced:
            yield Piece(line, "pasted")
        elif _is_output(sample) or (in_output and _continues_output(sample)):
            in_output = True
            yield Piece(line, "pasted")
        elif (colon := _COLON.search(sample)) and _announces_paste(sample, colon.start()):
            # "My boss wrote" is nothing without what follows, so it goes with it.
            reported = find("reports", sample[: colon.start()])
            cut = sample.rfind(". ", 0, colon.start()) + 1 if reported else colon.end()
            yield Piece(line[:cut])
            yield Piece(line[cut:], "pasted")
            # Output shows where it ends. Prose does not, so all that follows is taken as pasted.
            in_output = bool(find("names_output", sample[: colon.start()]))
            announced = not in_output
        else:
            in_output = False
            yield Piece(line)


def _announces_paste(line: str, colon: int) -> bool:
    opening, rest = line[:colon], line[colon + 1 :].split()
    if len(rest) == 1 and "@" in rest[0]:
        return False  # "Here is my email: sam@example.org"
    return bool(find("announces_paste", opening)) and not find("announces_facts", opening)


def _continues_output(line: str) -> bool:
    return line[:1] in (" ", "\t") or (bool(line) and not find("prose", line) and is_english(line))


def _is_output(line: str) -> bool:
    if opens("own_line", line):
        return False
    if opens("output_line", line.strip()):
        return True
    prose = _CODE_SPAN.sub("x", line)
    symbols = len(_SYMBOL.findall(prose.replace("**", "").lstrip("* ")))
    return symbols >= 2 and symbols > len(_PLAIN_WORD.findall(prose)) * 0.7
