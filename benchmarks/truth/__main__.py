"""Run every truth benchmark: `python -m benchmarks.truth --data DIR`."""

from benchmarks.truth import dates, pairs, turns
from benchmarks.truth.folders import data_folder

data = data_folder(__doc__)
for benchmark in (pairs, turns, dates):
    benchmark.main(data)
    print()
