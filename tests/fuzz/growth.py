"""Feeds each reader of text a fragment repeated to a great length, which is what makes a pattern blow up.

`python -m tests.fuzz.growth [READER…]` prints the CPU seconds of each reader's worst fragments.
"""

import sys
import time
from contextlib import suppress

from everken.api.ids import read_id
from everken.api.mem0.requests import read_timestamp
from everken.api.times import read_time
from everken.domain import limits
from everken.language import claims, grounding, labels, tokens
from everken.language.dates import event_time, find_dates
from everken.language.identifiers import find_identifiers
from everken.language.passages import passages
from everken.language.secrets import redact, redact_value
from everken.language.statements import extract
from everken.search.cues import memory_cues

NOW = 1_800_000_000_000


def each_of(*readers):
    return lambda text: [read(text) for read in readers]


def read_spellings(text):
    for read in (read_id, read_time, read_timestamp):
        with suppress(ValueError):
            read(text)


READERS = {
    "dates": lambda text: find_dates(text, NOW, "Europe/Lisbon"),
    "event": lambda text: event_time(text, NOW),
    "claims": each_of(
        claims.canonical,
        claims.claim_keys,
        claims.announces_change,
        lambda text: claims.compare(text, f"{text} now", 0.9),
    ),
    "statements": extract,
    "grounding": lambda text: grounding.is_grounded(
        text, grounding.own_words(text, learn_from_questions=True)
    ),
    "labels": each_of(labels.classify, labels.find_domains, labels.find_entities, labels.lacks_anchor),
    "identifiers": find_identifiers,
    "passages": passages,
    "terms": each_of(tokens.terms, tokens.identifiers, memory_cues),
    "secrets": each_of(redact, lambda text: redact_value({text[:8_000]: "a"})),
    "spellings": read_spellings,
}

MARKS = [
    *" \n\t\r.,:-_/\\'\"`([{<*#>|=@?!$%&+…。\0",
    *("\n ", ". ", ", ", "- ", "> ", "```\n", "\n\n", '" ', "( "),
]
LETTERS = [
    *"aA1y我é\u0301\ufdfa😀",
    *("a\u0301\u0316", "\u0301\u0316", "aA", "a1", "a ", "A ", "Aa ", "A. ", "a\n", "1 "),
]
JOINED = [
    *(left + mark for left in "a1" for mark in ".,-_/:'@="),
    *("1. ", "a: ", "Aa-", "Aa, ", "a://", "<a>", "[a]("),
]
DATES = [
    *("May ", "the ", "the end of ", "early ", "from 1 to ", "1st ", "3 to 9 June ", "twenty "),
    *("2024-06-01 ", "Monday-", "Monday to ", "May 1-", "last ", "1 day ", "day before ", "until May "),
    *("every Monday ", "Q1-", "31st-", "first Monday of ", "Easter-", "30 February ", "until Easter "),
]
WORDS = [
    *("I ", "and ", "not ", "I like ", "I keep bees and ", "I use it. ", "It is red. ", "my "),
    *("no longer ", "ok ", "please ", "actually, ", "Bank of ", "if ", "I think ", "User: ", "ha"),
    *("my dog's ", "## Memory\n"),
]
SECRETS = [
    *("password ", "password=", "password is ", "sk-", "eyJ", "eyJa.", "Bearer ", "4111 ", "http://a:"),
    *("key_", "-----BEGIN PRIVATE KEY-----", "[REDACTED:", "--token ", "mysql -p", "curl -u "),
]
FRAGMENTS = MARKS + LETTERS + JOINED + DATES + WORDS + SECRETS
FRAMES = [("", ""), ("I said on 3 May that my password is x", "x é!")]
"""What stands around the run: a pattern is slowest when it has begun to match and fails at the very end."""


def repeated(fragment, length, frame=FRAMES[1]):
    before, after = frame
    return before + fragment * ((length - len(before + after)) // len(fragment)) + after


def cpu_seconds(read, text):
    start = time.process_time()
    read(text)
    return time.process_time() - start


def report(name, read):
    read("Loaded on 3 May")
    short, middle, long = (limits.MESSAGE // part for part in (100, 10, 1))
    cases = [(fragment, frame) for fragment in FRAGMENTS for frame in FRAMES]
    costs = {case: cpu_seconds(read, repeated(case[0], middle, case[1])) for case in cases}
    for fragment, frame in sorted(costs, key=costs.get, reverse=True)[:6]:
        first, second = cpu_seconds(read, repeated(fragment, short, frame)), costs[fragment, frame]
        # What is quadratic by now would take minutes.
        last = cpu_seconds(read, repeated(fragment, long, frame)) if second < 30 * first else float("inf")
        print(
            f"{name:12}{fragment!a:24}{'framed' * any(frame):7}{first:8.4f}{second:8.3f}{last:8.2f}",
            flush=True,
        )


if __name__ == "__main__":
    for name in sys.argv[1:] or READERS:
        report(name, READERS[name])
