# SPDX-License-Identifier: GPL-2.0
"""shares KALLSYMS PLAIN... OTHER: each function has the same share of time in OTHER."""

import sys
from collections import Counter
from itertools import accumulate
from math import sqrt
from pathlib import Path

from .binaries import Names, locate
from .recording import Recording, Sample, describe_stacks

MOST_POINTS = 2
# So that noise alone would have to reach four standard errors
MOST_ERROR = MOST_POINTS / 4
ROWS = 3
# Starting a program takes less, and would weigh more in a short recording than in a long one.
START_UP_NS = 30_000_000


def kernel_functions(kallsyms: Path) -> Names:
    lines = map(str.split, kallsyms.read_text().splitlines())
    return Names({int(line[0], 16): line[2] for line in lines})


def shares(samples: list[Sample], kernel: Names) -> dict[str, float]:
    """In percent, and weighted by period, as in "perf report"."""
    time: Counter[str] = Counter()
    for sample in samples:
        if not sample.in_user_mode:
            time[f"{kernel[sample.address]} (kernel)"] += sample.period
            # Time that moves into the kernel could hide among its many functions.
            time["the whole kernel"] += sample.period
        elif place := locate(sample.mappings, sample.address):
            file, address = place
            time[f"{file.functions[address]} ({file.path.name})"] += sample.period
        else:
            time["code in no file"] += sample.period
    total = sum(sample.period for sample in samples)
    return {name: 100 * period / total for name, period in time.items()}


def after_start_up(path: Path) -> list[Sample]:
    samples = list(Recording(path))
    times = accumulate(sample.period for sample in samples)
    return [sample for sample, time in zip(samples, times, strict=True) if time > START_UP_NS]


def main(kallsyms: Path, *paths: Path) -> None:
    plain_samples = [sample for path in paths[:-1] for sample in after_start_up(path)]
    other_samples = after_start_up(paths[-1])
    if not plain_samples or not any(sample.branches for sample in other_samples):
        sys.exit("there are no samples, or none with a branch")
    print(f"{len(plain_samples)} plain samples; {describe_stacks(other_samples)}")

    kernel = kernel_functions(kallsyms)
    plain, other = shares(plain_samples, kernel), shares(other_samples, kernel)
    moved = {name: abs(plain.get(name, 0) - other.get(name, 0)) for name in plain | other}
    for name in sorted(moved, key=lambda name: -moved[name])[:ROWS]:
        print(f"{plain.get(name, 0):6.2f}% became {other.get(name, 0):6.2f}%  {name}")
    variance = max(share * (100 - share) for share in plain.values())
    error = sqrt(variance / len(plain_samples) + variance / len(other_samples))
    print(f"the largest change is {max(moved.values()):.2f} points; standard error {error:.2f}")
    if error > MOST_ERROR:
        print("that is too few samples to judge")
    sys.exit(max(moved.values()) > MOST_POINTS or error > MOST_ERROR)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
