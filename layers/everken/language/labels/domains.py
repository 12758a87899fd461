"""Files a text under a few fixed subjects by its vocabulary."""

from collections import Counter

from everken.language.labels.english import DOMAINS, PATTERNS, is_english
from everken.language.labels.lexicon import words_of

MAX_DOMAINS = 3
_HINT = "_hint"


def find_domains(text: str) -> tuple[str, ...]:
    """The best supported domains first. It takes one telling word, or two hints."""
    support: Counter[str] = Counter()
    for word in set(words_of(PATTERNS.pattern("employment").sub("job", text).lower())):
        for section in DOMAINS.sections_of(word):
            support[section.removesuffix(_HINT)] += 1 if section.endswith(_HINT) else 2
    ranked = sorted((-score, domain) for domain, score in support.items() if score >= 2)
    return tuple(domain for _, domain in ranked[:MAX_DOMAINS]) if ranked and is_english(text) else ()
