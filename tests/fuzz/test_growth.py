"""Long runs of one fragment are read under a cap on CPU time that no quadratic reader could meet."""

import random
import resource
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

from everken.domain import limits
from everken.language.dates import event_time, find_dates
from everken.language.normal_forms import normalized
from tests.fuzz.growth import FRAGMENTS, NOW, READERS, repeated

HARDEST = [
    ("terms", "\u0301\u0316"),
    ("claims", "\u0301\u0316"),
    ("claims", "\uff9e\u0334"),
    ("dates", "May 1-"),
]
CPU_SECONDS = 30


def read_all(cases):
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
    return len([READERS[name](repeated(fragment, limits.MESSAGE)) for name, fragment in cases])


def test_no_reader_blows_up_on_the_longest_message():
    sample = random.Random(0).sample
    cases = HARDEST + [(name, fragment) for name in READERS for fragment in sample(FRAGMENTS, 2)]
    with ProcessPoolExecutor(1, get_context("spawn")) as capped:
        assert capped.submit(read_all, cases).result() == len(cases)


def test_a_date_after_a_whole_memory_of_numbers_is_found():
    text = repeated("1 ", limits.CONTENT, ("", ". I left on 7 May 2023"))
    assert event_time(text, NOW).text == "7 May 2023"


def test_only_the_first_dates_of_a_text_are_read():
    assert len(find_dates("I left on 7 May 2023. " * 300, NOW)) == 200


def test_text_around_a_long_run_of_marks_is_normalised_as_usual():
    assert normalized("NFKC", "e\u0301" + "！" * 100 + "ﬁ") == "é" + "!" * 100 + "fi"
