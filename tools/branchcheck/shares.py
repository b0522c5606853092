# SPDX-License-Identifier: GPL-2.0
"""shares RECORDING...: each function has the same share of time as in plain recordings.

Each RECORDING is named CASE.KIND.data. Beside it are its boot's kallsyms and CASE.plain.*.data.
"""

import sys
from collections import Counter
from dataclasses import dataclass, field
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


@dataclass
class Profile:
    """Time is weighted by period, as in "perf report"."""

    time: Counter[str] = field(default_factory=Counter)
    total: int = 0
    samples: int = 0

    def add(self, samples: list[Sample], kernel: Names) -> None:
        self.samples += len(samples)
        for sample in samples:
            self.total += sample.period
            if not sample.in_user_mode:
                self.time[f"{kernel[sample.address]} (kernel)"] += sample.period
                # Time that moves into the kernel could hide among its many functions.
                self.time["the whole kernel"] += sample.period
            elif place := locate(sample.mappings, sample.address):
                file, address = place
                self.time[f"{file.functions[address]} ({file.path.name})"] += sample.period
            else:
                self.time["code in no file"] += sample.period

    def percent(self, name: str) -> float:
        return 100 * self.time[name] / self.total


def after_start_up(path: Path) -> list[Sample]:
    samples = list(Recording(path))
    times = accumulate(sample.period for sample in samples)
    return [sample for sample, time in zip(samples, times, strict=True) if time > START_UP_NS]


def main(*recordings: Path) -> None:
    plain, other = Profile(), Profile()
    for recording in recordings:
        case = recording.name.partition(".")[0]
        kernel = kernel_functions(recording.with_name("kallsyms"))
        for path in recording.parent.glob(f"{case}.plain.*.data"):
            plain.add(after_start_up(path), kernel)
        samples = after_start_up(recording)
        if not plain.samples or not any(sample.branches for sample in samples):
            sys.exit("there are no samples, or none with a branch")
        other.add(samples, kernel)
        print(describe_stacks(samples))
    print(f"{plain.samples} plain samples")

    moved = {
        name: abs(plain.percent(name) - other.percent(name)) for name in plain.time | other.time
    }
    for name in sorted(moved, key=lambda name: -moved[name])[:ROWS]:
        print(f"{plain.percent(name):6.2f}% became {other.percent(name):6.2f}%  {name}")
    variance = max(share * (100 - share) for share in map(plain.percent, plain.time))
    error = sqrt(variance / plain.samples + variance / other.samples)
    change = max(moved.values())
    print(f"the largest change is {change:.2f} points; standard error {error:.2f}")
    if error > MOST_ERROR:
        print("that is too few samples to judge")
    elif -error < change - MOST_POINTS < 3 * error:
        print("that is close to the limit")
    sys.exit(change > MOST_POINTS or error > MOST_ERROR)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
