"""Markdown. A memory is a list item, a paragraph with the code that follows it, or a table's row."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from everken.cli.importing.notes import Note, notes_in, without_bullet
from everken.cli.importing.rows import Record

# Only blocks matter, as a memory is kept as it was typed. `reference` would drop a note such as "[a]: b",
# and `blockquote` can take quadratic time, so a quotation's marks are taken off first.
_PARSER = MarkdownIt("commonmark", {"maxNesting": 200})
_PARSER.enable("table").disable(["inline", "reference", "blockquote"])
_CELL_WALL = re.compile(r"(?<!\\)\|")
_QUOTATION = re.compile(r"^>[> ]*", re.MULTILINE)
_FRONT_MATTER = re.compile(r"\A--- *\n[\w-]+:(?=\s).*\n(?:.*\n){0,60}?--- *$", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class _Block:
    node: SyntaxTreeNode
    line: int
    lines: list[str]
    code: list[str] = field(default_factory=list)
    """The lines of the fences that follow it."""


def read_markdown(text: str) -> Iterator[Record]:
    headings: dict[str, str] = {}
    for block in _blocks(_FRONT_MATTER.sub(lambda found: "\n" * found[0].count("\n"), text)):
        node = block.node
        if node.type == "heading" and len(block.lines) <= 2:  # More are notes with a rule under them.
            headings = {tag: it for tag, it in headings.items() if tag < node.tag}
            headings[node.tag] = node.children[0].content
            continue
        heading = " > ".join(filter(None, headings.values()))
        about = {"metadata": {"heading": heading}} if heading else {}
        yield from (Record(it.line, {"content": it.text, **about}) for it in _notes(block) if it.text)


def _blocks(text: str) -> list[_Block]:
    """Code means little without the words that introduce it, so it goes with them."""
    unquoted = _QUOTATION.sub("", text)
    typed, plain = ([line.rstrip("\x00 \t") for line in it.split("\n")] for it in (text, unquoted))
    blocks: list[_Block] = []
    for top in SyntaxTreeNode(_PARSER.parse(unquoted)).children:
        for node in top.children if top.type.endswith("_list") else [top]:
            start, end = node.map or (0, 0)
            if node.type != "fence":
                blocks.append(_Block(node, start + 1, plain[start:end]))
            elif blocks and blocks[-1].node.type in ("paragraph", "list_item"):
                blocks[-1].code.extend(typed[start:end])
            else:
                blocks.append(_Block(node, start + 1, [], typed[start:end]))
    return blocks


def _notes(block: _Block) -> Iterator[Note]:
    text = "\n".join(["\n".join(block.lines).rstrip(), *block.code]).strip()
    if block.node.type == "table":
        yield from _rows(block)
    elif block.code:
        yield Note(block.line, without_bullet(text))
    elif block.node.type == "list_item":
        # To Markdown, a sentence straight under an item is part of it. To its writer it is the next note.
        end = next((at for at, line in enumerate(block.lines) if line[:1].isupper()), len(block.lines))
        yield Note(block.line, without_bullet("\n".join(block.lines[:end]).strip()))
        yield from notes_in(enumerate(block.lines[end:], block.line + end))
    elif not (text.startswith("<!--") and text.endswith("-->") and text.count("-->") == 1):
        yield from notes_in(enumerate(block.lines, block.line), wraps_freely=True)


def _rows(table: _Block) -> Iterator[Note]:
    """Each as "Host: s1; Port: 80", or as it was typed if it has more cells than the header."""
    found = (node for node in table.node.walk() if node.type == "tr")
    names, *rows = ([cell.children[0].content for cell in row.children] for row in found)
    for at, cells in enumerate(rows, 2):
        typed = table.lines[at].strip().removeprefix("|")
        pairs = (f"{name}: {it}" if name else it for name, it in zip(names, cells, strict=True) if it)
        has_more = any(cell.strip() for cell in _CELL_WALL.split(typed)[len(names) :])
        yield Note(table.line + at, typed.strip("| ") if has_more else "; ".join(pairs))
