"""Describes a clause to the classifier: its words, their classes, their order and a few patterns."""

import re
from functools import cache, lru_cache
from itertools import pairwise

from everken.language.labels.english import DOMAINS, WORDS
from everken.language.labels.lexicon import base_forms, straighten
from everken.language.statements.wording import CLASSES, PATTERNS

MAX_WORDS = 40
_TOKEN = re.compile(r"[^\W_]+(?:['./_-][^\W_]+)*|[!:,\"=(`]")
_QUOTED = re.compile(r'"[^"]*"|“[^“”]*”')
_THE_USER = re.compile(r"^(?:the )?user('s)?\b", re.IGNORECASE)
_VOICES = frozenset({"<me>", "<my>", "<we>", "<you>", "<pointer>", "<third>", "<task>", "<manner>"})
_UNWEIGHED = ("abbreviation", "closing_abbreviation", "male", "female")
_ENDINGS = ("ing", "ed", "ly", "s")


def features_of(clause: str) -> set[str]:
    """Names in angle brackets are general. All others hold a word of the clause."""
    text = _QUOTED.sub('"', straighten(clause))
    text = _THE_USER.sub(lambda match: "my" if match[1] else "I", text)
    tokens = _TOKEN.findall(text)[:MAX_WORDS]
    described = [_describe(token, position == 0) for position, token in enumerate(tokens)]
    words = ["^", *(word for word, _, _ in described), "$"]
    tags = ["^", *(tag for _, tag, _ in described), "$"]
    general = {name for _, _, classes in described for name in classes}
    general.update(name for name, cue in _cues() if cue.search(text))
    general.add(f"<length {min(len(tokens), 14) // 2}>")
    general.add(f"<content {min(sum(word not in WORDS.words('function') for word in words) - 2, 5)}>")
    # "Today" means one thing after "I" and another after "fix", so classes are also paired with the voice.
    voice = next((tag for tag in tags[1:5] if tag in _VOICES), "<other>")
    if voice == "<other>" and general & {"<me>", "<my>"}:
        voice = "<me later>"
    # The people and places that an errand names say nothing of whether it will last.
    if "<cue_errand>" in general:
        voice = "<errand>"
    found = general | {f"{voice}&{name}" for name in general}
    found.update(words[1:-1], map(" ".join, pairwise(words)), map(" ".join, pairwise(tags)))
    found.update(f"{word} {tag}" for word, tag in zip(words, tags[1:], strict=False))
    found.update((" ".join(tags[:3]), " ".join(tags[:4]), " ".join(words[:3])))
    return found


@cache
def _cues() -> list[tuple[str, re.Pattern[str]]]:
    return [(f"<{name}>", PATTERNS.pattern(name)) for name in PATTERNS.sections() if name.startswith("cue_")]


@lru_cache(maxsize=8_192)
def _describe(token: str, is_first: bool) -> tuple[str, str, tuple[str, ...]]:
    """A token's word, the one tag that stands for it in sequences, and all of its classes."""
    word = token.lower()
    if not word.replace("'", "").replace("-", "").isalpha():
        shape = "<digits>" if word[0].isdigit() else "<code>" if len(word) > 1 else word
        return shape, shape, ()
    classes = [f"<{name}>" for name in CLASSES.sections_of(word) if name not in _UNWEIGHED]
    if word in WORDS.words("function"):
        return word, classes[0] if classes else word, tuple(classes)
    if domains := DOMAINS.sections_of(word):
        classes += [] if domains[0].endswith("_hint") else ["<topic>"]
        classes += [f"<{name.removesuffix('_hint')}>" for name in domains]
    if not token[1:].islower() or (token[0].isupper() and not is_first):
        classes.insert(0 if not classes else 1, "<name>")
    if not classes and not any(form in WORDS.words("common") for form in base_forms(word)):
        classes.append("<rare>")
    ending = next((f"<-{ending}>" for ending in _ENDINGS if word.endswith(ending)), "")
    tag = classes[0] if classes and classes[0] != "<rare>" else ending or "<word>"
    return word, tag + ending if tag in ("<task>", "<manner>") else tag, tuple(classes)
