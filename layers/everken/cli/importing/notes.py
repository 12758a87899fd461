"""Plain text. A memory is a line, a list item, or a paragraph that was wrapped."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, groupby, islice, pairwise

from everken.cli.importing.rows import Record

_BULLET = re.compile(r"(?:[-*+•‣◦▪–]|\d{1,3}[.)])(?:\s+|$)")
_RULE = re.compile(r"[-*_=|: ]{3,}")
_SENTENCE_END = re.compile(r"""[.!?…。！？]["'”’)*_]{0,3}$""")
_LONGEST_PARAGRAPH = 60
"""Lines. A longer run of them is a list with no bullets."""
_NARROWEST, _USUAL_WRAP = 20, range(60, 121)

Lines = Iterable[tuple[int, str]]


@dataclass(frozen=True, slots=True)
class Note:
    line: int
    text: str


def read_text(file: Iterable[str]) -> Iterator[Record]:
    for note in notes_in(enumerate((line.rstrip().rstrip("\x00") for line in file), 1)):
        yield Record(note.line, {"content": note.text})


def notes_in(lines: Lines, *, wraps_freely: bool = False) -> Iterator[Note]:
    """With `wraps_freely`, a run of lines that ends in a full stop is one text, whatever its width."""
    for (kind, start), block in groupby(_marked(lines), key=lambda line: line[0]):
        numbered = (line for _, line in block)
        if kind == "item":
            if text := without_bullet("\n".join(it for _, it in numbered).strip()):
                yield Note(start, text)
            continue
        opening = list(islice(numbered, _LONGEST_PARAGRAPH + 1))
        texts = [text.strip() for _, text in opening]
        if len(texts) <= _LONGEST_PARAGRAPH and _is_paragraph(texts, wraps_freely):
            yield Note(start, " ".join(texts))
        else:
            yield from (Note(number, text.strip()) for number, text in chain(opening, numbered))


def without_bullet(text: str) -> str:
    return text[bullet.end() :].strip() if (bullet := _BULLET.match(text)) else text


def _marked(lines: Lines) -> Iterator[tuple[tuple[str, int], tuple[int, str]]]:
    """Each line that holds text, after the kind and first line of its block: an item, or a run of prose."""
    kind, start, margin, previous = "", 0, 0, 0
    for number, line in lines:
        text = line.lstrip()
        if not text or _RULE.fullmatch(text):
            continue
        indent = len(line.removesuffix(text).expandtabs(4))
        is_nested = kind == "item" and indent > margin + 1
        runs_on = kind == "prose" and number == previous + 1 and not _BULLET.match(text)
        if not (is_nested or runs_on):
            kind, start, margin = "item" if _BULLET.match(text) else "prose", number, indent
        previous = number
        yield (kind, start), (number, line)


def _is_paragraph(lines: list[str], wraps_freely: bool) -> bool:
    """Whether the lines are one text that was wrapped, rather than a note each."""
    breaks = [after for line, after in pairwise(lines) if not _SENTENCE_END.search(line)]
    is_ended = bool(_SENTENCE_END.search(lines[-1]))
    if is_ended and (wraps_freely or (breaks and all(len(line) in _USUAL_WRAP for line in lines[:-1]))):
        return True
    runs_on = any(after[0].islower() for after in breaks)
    return runs_on and not lines[0][0].islower() and all(len(line) >= _NARROWEST for line in lines[:-1])
