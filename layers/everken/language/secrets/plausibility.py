"""Tells a secret from the ordinary words, placeholders and numbers that can stand in its place."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from everken.language.secrets.rules import rulebook

MARKER_OPENING = "[REDACTED:"

_PLACEHOLDER = re.compile(
    r"\$\{.*|\$\(.*|\$[A-Z_]+|\{\{.*|\{[\w.]*\}?|<[\w -]+>?|%\w+%|%s|[*•xX.…_|>=\[\]{}-]+|(?i:your[_ -].*)"
    r"|(?:os|process|env|self|settings|config|var|args|req|request)\.[\w.]+(?:[(\[].*)?"
    r"|(?:~|\.{0,2})/[a-z._-]+/[\w./-]*|(?:https?|op|vault)://.*|arn:aws:.*"
)
# A call, a subscript, a closing tag or a form's blank.
_CODE = re.compile(
    r"[A-Za-z][A-Za-z_.]{2,60}2?[a-z_.]{0,40}(?:\((?:[a-z_.]*+(?:[(),=\"']|$))|\[[\"'])|</|\[[Yy]our$"
)
_VARIABLE = re.compile(r"[A-Z]+(?:_[A-Z0-9]+)+|[a-z]+(?:_[a-z]+)*_(?:password|token|key|secret)")
_WORDS = re.compile(r"[A-Za-z][a-z]*(?:[-_ './’][A-Za-z][a-z]*)*|\d{1,3}[-+]?(?:-[a-z]+|bit)?")
_DESCRIPTION = re.compile(r"[a-z-]+(?:ed|ing|ly|ble|less)")
_CLAUSE_END = re.compile(
    r"[\"'`]?(?:[.,;!)]|[ \t]*(?:$|\r|\n)| (?:and|but|for|if|so|please|remember|now|btw|ok)\b)"
)
_CARD_BRAND = re.compile(
    r"4\d{12}(?:\d{3}){0,2}|(?:5[1-5]|2[2-7]|35|6[0245])\d{14}|62\d{17}|3[47]\d{13}|3[068]\d{12}"
)
_OTHER_NUMBER = re.compile(
    r"(?i)\b(?:order|invoice|tracking|ticket|serial|imei|reference|timestamp|account|id)\b"
    r"(?: number| no\.?| id)?(?: is| was)?\W{0,4}$"
)
_CONTEXT = 40


@dataclass(frozen=True, slots=True)
class Candidate:
    """What a pattern found: `text[start:end]`, introduced by `lead`."""

    text: str
    start: int
    end: int
    lead: str

    @property
    def value(self) -> str:
        return self.text[self.start : self.end]

    @property
    def is_quoted(self) -> bool:
        return self.lead.endswith(tuple("\"'`“‘"))

    @property
    def before(self) -> str:
        return self.text[max(0, self.start - _CONTEXT) : self.start]

    @property
    def ends_clause(self) -> bool:
        return _CLAUSE_END.match(self.text, self.end) is not None


def _literal(found: Candidate) -> bool:
    return not _PLACEHOLDER.fullmatch(found.value) and (found.is_quoted or not _CODE.match(found.value))


def _random(found: Candidate) -> bool:
    value = found.value
    is_plain = _WORDS.fullmatch(value) and not re.search("[A-Za-z]{20}", value)
    return _literal(found) and not is_plain and not _VARIABLE.fullmatch(value)


def _could_be_chosen(found: Candidate) -> bool:
    return (
        _literal(found)
        and found.value.lower() not in rulebook().ordinary
        and not _VARIABLE.fullmatch(found.value)
    )


def _password(found: Candidate) -> bool:
    if found.is_quoted or found.lead.endswith("="):
        is_unset = found.value.lower() in {"none", "null", "true", "false"}
        is_variable = (
            not found.is_quoted and re.fullmatch("[a-z_]*password", found.value) and "_" in found.value
        )
        return _literal(found) and not is_unset and not is_variable
    if not _could_be_chosen(found):
        return False
    return _random(found) or found.lead.startswith(("--", "<")) or found.ends_clause


def _spoken_password(found: Candidate) -> bool:
    value = found.value
    if found.is_quoted:
        return _literal(found)
    if len(value) < 4 or not _could_be_chosen(found):
        return False
    is_stated = re.search(r"(?i)(?:\bis|\bwas|['’]s|\bbe)\b", found.lead) is not None
    if not _WORDS.fullmatch(value):
        return is_stated or (
            len(value) >= 6 and re.search(r"[A-Za-z].{0,40}\d|\d[A-Za-z]", value) is not None
        )
    # "The password is swordfish" gives it away; "the password is rotated monthly" does not.
    is_changed = re.search(r"(?i)\b(?:changed?|set|reset|updated?) .* to $", found.before) is not None
    return (is_stated or is_changed) and found.ends_clause and not _DESCRIPTION.fullmatch(value)


def _passphrase(found: Candidate) -> bool:
    """Several unrelated words. A clause about the password would have a small word or a participle."""
    words = found.value.lower().split()
    telling = words[1:] if len(words) > 3 else words
    if not re.search(r"\bis\b", found.lead) or _DESCRIPTION.fullmatch(words[0]):
        return False
    return rulebook().ordinary.isdisjoint(telling) and not re.search("character|letter|digit", found.value)


def _token(found: Candidate) -> bool:
    value = found.value
    if len(value) < 6 or not _could_be_chosen(found) or (value.isdigit() and len(value) < 12):
        return False
    if re.search(
        r"(?i)(?:partition|sort|primary|foreign|cache|public|topic|idempotency)_key\W*$", found.before
    ):
        return False
    is_setting = found.is_quoted or found.lead.endswith("=")
    return " " not in value and (is_setting or _random(found))


def _spoken_token(found: Candidate) -> bool:
    value = found.value
    # A short code in capitals is a booking reference or the like.
    shortest = 8 if re.search(r"\bis\b", found.lead) and not value.isupper() else 16
    is_one_word = re.fullmatch(r"[\w+/=.~!@#$%^&*-]+", value, re.ASCII) is not None
    has_variety = len(value) >= 24 or re.search(r"\d[A-Za-z]|[A-Za-z]\d", value) is not None
    return len(value) >= shortest and is_one_word and has_variety and _random(found)


def _card(found: Candidate) -> bool:
    digits = re.sub(r"\D", "", found.value)
    if not _CARD_BRAND.fullmatch(digits) or _OTHER_NUMBER.search(found.before):
        return False
    # These lengths are far more often a barcode or an id than a card.
    if len(digits) in (13, 19) and not re.search(r"(?i)card|visa", found.before):
        return False
    doubled = (int(digit) * (1 + place % 2) for place, digit in enumerate(reversed(digits)))
    return sum(sum(divmod(number, 10)) for number in doubled) % 10 == 0


CHECKS: dict[str, Callable[[Candidate], bool]] = {
    "card": _card,
    "key_ending": lambda found: found.value.endswith("-----"),
    "literal": _literal,
    "mixed_case": lambda found: found.value not in (found.value.lower(), found.value.upper()),
    "passphrase": _passphrase,
    "password": _password,
    "random": _random,
    "spoken_password": _spoken_password,
    "spoken_token": _spoken_token,
    "token": _token,
}
