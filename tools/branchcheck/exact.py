# SPDX-License-Identifier: GPL-2.0
"""Block profiles: the exact ones that count-plugin.c wrote, and those that samples give."""

import sys
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from .recording import Recording, Sample


def read_blocks(path: Path) -> dict[int, int]:
    """How often each block ran, by its first address and in the order of those."""
    counts: Counter[int] = Counter()
    starts = set()
    with path.open() as lines:
        for address, count, is_start in (map(int, line.split()) for line in lines):
            counts[address] += count
            if is_start:
                starts.add(address)
    return {address: counts[address] for address in sorted(starts) if counts[address]}


class Run:
    """One recording, and the exact counts of the run that it sampled."""

    def __init__(self, directory: Path, program: str) -> None:
        path = directory / f"{program}.data"
        # QEMU's counters ignore ":u", and their samples in the kernel repeat old branches.
        samples = [sample for sample in Recording(path) if sample.in_user_mode]
        if not samples:
            sys.exit(f"{path} has no samples in user space")
        self.mappings = samples[-1].mappings
        self.exact = {
            address: count
            for address, count in read_blocks(directory / "counts").items()
            if any(mapping.start <= address < mapping.end for mapping in self.mappings)
        }
        # The others are of the commands that started the program.
        self.samples = [s for s in samples if s.branches and s.branches[0].target in self.exact]
        self.entries = count_entries(self.samples)
        if not self.entries:
            sys.exit(f"{path} has no branches in code that was counted")

    def thinned(self, entries: int) -> list[Sample]:
        """Evenly spaced samples that have about this many entries."""
        keep = len(self.samples) * entries // self.entries
        return [self.samples[i * len(self.samples) // keep] for i in range(keep)]

    def overlap(self, samples: list[Sample]) -> float:
        """The percentage of all block executions on which the two profiles agree."""
        starts = list(self.exact)
        sampled: Counter[int] = Counter()
        for (first, last), times in Counter(r for s in samples for r in s.ranges()).items():
            for start in starts[bisect_left(starts, first) : bisect_right(starts, last)]:
                sampled[start] += times
        ran, seen = sum(self.exact.values()), sampled.total()
        return 100 * sum(min(self.exact[start] / ran, n / seen) for start, n in sampled.items())


def count_entries(samples: Iterable[Sample]) -> int:
    return sum(len(sample.branches) for sample in samples)
