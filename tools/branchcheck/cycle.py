# SPDX-License-Identifier: GPL-2.0
"""cycle ranges|entries|retries PROGRAM RECORDING...: judges a profile of branch-counts' cycle.

Everything in PROGRAM's one_round() runs equally often. Its labels hop_N are the targets of
jumps, and its labels mark_N are other places to count.
"""

import sys
from bisect import bisect_left, bisect_right
from collections import Counter
from math import sqrt
from pathlib import Path

from .binaries import Binary
from .recording import Recording, Sample

MOST_FACTOR = 1.4
# Two counts of this size differ by 7% at one standard error, and 1.4 is nearly five away.
LEAST_MEAN_COUNT = 400
# The factor varies by about this much from one recording of a case to the next.
SPREAD = 0.07


def labels(program: Binary, *prefixes: str) -> list[int]:
    symbols = program.symbols("NOTYPE")
    return sorted(address for address in symbols if symbols[address].startswith(prefixes))


def evenly(counts: list[int], recordings: int) -> bool:
    least, most, mean = min(counts), max(counts), sum(counts) / len(counts)
    factor = most / least if least else float("inf")
    print(f"{len(counts)} counts from {least} to {most}: a factor of {factor:.2f}")
    if mean < LEAST_MEAN_COUNT:
        print("that is too few to judge")
        return False
    if factor > MOST_FACTOR:
        print("in percent of their mean:", *(round(100 * count / mean) for count in counts))
    if -1 < (factor - MOST_FACTOR) * sqrt(recordings) / SPREAD < 3:
        print("that is close to the limit")
    return factor <= MOST_FACTOR


def ranges(program: Binary, samples: list[Sample]) -> list[int]:
    places = labels(program, "hop_", "mark_")
    counts = [0] * len(places)
    for (first, last), times in Counter(r for s in samples for r in s.ranges()).items():
        for index in range(bisect_left(places, first), bisect_right(places, last)):
            counts[index] += times
    return counts


def entries(program: Binary, samples: list[Sample]) -> list[int]:
    targets = Counter(branch.target for sample in samples for branch in sample.branches)
    return [targets[address] for address in labels(program, "hop_")]


def retries(program: Binary, samples: list[Sample]) -> bool:
    """Only an atomic that failed branches backwards within the round."""
    function = program.functions
    back = sum(
        target <= source and function[source] == function[target] == "one_round"
        for sample in samples
        for source, target in sample.branches
    )
    (atomic, *_) = labels(program, "mark_atomic")
    passes = sum(first <= atomic <= last for s in samples for first, last in s.ranges())
    print(f"{back} retries in {passes} passes")
    return back == 0 and passes >= LEAST_MEAN_COUNT


def main(name: str, program: str, *paths: str) -> None:
    binary = Binary(Path(program))
    samples = [sample for path in paths for sample in Recording(Path(path))]
    if not samples:
        sys.exit("there are no samples")
    if name == "retries":
        sys.exit(not retries(binary, samples))
    count = {"ranges": ranges, "entries": entries}[name]
    sys.exit(not evenly(count(binary, samples), len(paths)))


if __name__ == "__main__":
    main(*sys.argv[1:])
