#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""Sums up the judged recordings of the corpus. docs/corpus.md describes their files."""

import argparse
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

PROFILERS = ("perf", "bpftrace")
COLUMNS = ("whole", "short", "wrong", "unjudged")
MIN_SAMPLES = 1000
# bpftrace loses a stack that finds its bucket taken in both tables of stacks.bt, and the kernel
# skips its program while bpftrace is preempted in a look-up. Both count as its unjudged samples.
MAX_BPFTRACE_LOSS = 0.002
BPFTRACE_LOSSES = ("the profiler lost the stack", "no profiler printed this tick")
# Each must rise by this many pages: the kernel swapped out and in, and evicted files' pages.
MIN_PAGES = {"pswpout": 500, "pswpin": 50, "pgsteal_file": 500, "workingset_refault_file": 50}


class Ruling(NamedTuple):
    profiler: str
    cgroup: str
    time: str
    column: str
    why: str
    function: str


def read_pairs(path: Path) -> dict[str, str]:
    return dict(line.split() for line in path.read_text(encoding="utf-8").splitlines())


class Recording:
    def __init__(self, directory: Path) -> None:
        names = read_pairs(directory / "programs")
        before, after = (read_pairs(directory / name) for name in ("before", "after"))
        self.programs = list(names.values())
        self.rise = {key: int(after[key]) - int(before[key]) for key in before}
        self.lost: list[Ruling] = []
        self.rulings: dict[tuple[str, str], list[Ruling]] = defaultdict(list)
        for line in (directory / "rulings").read_text(encoding="utf-8").splitlines():
            if line.startswith(" "):  # --stacks
                continue
            ruling = Ruling(*line.split("\t"))
            if ruling.why in BPFTRACE_LOSSES:
                ruling = ruling._replace(profiler="bpftrace", column="unjudged")
            if ruling.column == "lost":
                self.lost.append(ruling)
            elif ruling.cgroup in names:
                self.rulings[names[ruling.cgroup], ruling.profiler].append(ruling)

    def faults(self) -> Iterator[str]:
        """Why the figures cannot be trusted. Poor figures are no such reason."""
        for program in self.programs:
            if self.rise[f"work.{program}"] <= 0:
                yield f"{program} did no work"
            for profiler in PROFILERS:
                count = len(self.rulings[program, profiler])
                if count < MIN_SAMPLES:
                    yield f"{program} has only {count} samples from {profiler}"
        for why, count in Counter(ruling.why for ruling in self.lost).items():
            yield f"{count} lost: {why}"
        whys = Counter(ruling.why for rulings in self.rulings.values() for ruling in rulings)
        missing = sum(whys[why] for why in BPFTRACE_LOSSES)
        taken = sum(len(self.rulings[program, "bpftrace"]) for program in self.programs)
        if missing > MAX_BPFTRACE_LOSS * taken:
            yield f"{missing} samples have no printed stack"
        for counter, least in MIN_PAGES.items():
            if self.rise[counter] < least:
                yield f"too little reclaim: {counter} rose by {self.rise[counter]}"

    def shares(self, program: str, profiler: str) -> str:
        rulings = self.rulings[program, profiler]
        counts = Counter(ruling.column for ruling in rulings)
        return " | ".join(percent(counts[column], len(rulings)) for column in COLUMNS)


def percent(count: int, total: int) -> str:
    """Only none is 0, and only all is 100."""
    if count in (0, total):
        return "100" if count else "0"
    return f"{min(max(100 * count / total, 0.1), 99.9):.1f}"


def check(recording: Recording) -> int:
    counts = [len(rulings) for rulings in recording.rulings.values()] or [0]
    print(f"{min(counts)} to {max(counts)} samples for each program and profiler")
    print("pages:", ", ".join(f"{key} {recording.rise[key]}" for key in MIN_PAGES))
    print("work:", ", ".join(f"{p} {recording.rise[f'work.{p}']}" for p in recording.programs))
    faults = list(recording.faults())
    for fault in faults:
        print(fault)
    return 1 if faults else 0


def print_table(stock: Recording, patched: Recording) -> None:
    print(
        "| Program | Through | Whole | Short | Wrong | Unjudged | Whole by the code alone", end=""
    )
    print(" | Stock: whole | Short | Wrong | Unjudged |")
    print("|---|---|" + "---:|" * 9)
    for program in patched.programs:
        for profiler in PROFILERS:
            rulings = patched.rulings[program, profiler]
            by_code = percent(sum(ruling.why == "by the code" for ruling in rulings), len(rulings))
            ours, theirs = (each.shares(program, profiler) for each in (patched, stock))
            print(f"| {program} | {profiler} | {ours} | {by_code} | {theirs} |")


def print_findings(recording: Recording) -> None:
    for program in recording.programs:
        for profiler in PROFILERS:
            rulings = recording.rulings[program, profiler]
            print(f"{program} through {profiler}, {len(rulings)} samples:")
            for column in COLUMNS:
                found = Counter((r.why, r.function) for r in rulings if r.column == column)
                for (why, function), count in found.most_common(5):
                    print(f"  {count:5} {column}: {why}, at {function}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    for name, operands, purpose in (
        ("check", ["recording"], "fail if the instrument did not work"),
        ("findings", ["recording"], "print the commonest rulings, with their functions"),
        ("table", ["stock", "patched"], "print the shares of all samples, in percent"),
    ):
        command = commands.add_parser(name, help=purpose)
        for operand in operands:
            command.add_argument(operand, type=Path)
    options = parser.parse_args()
    try:
        if options.command == "check":
            return check(Recording(options.recording))
        if options.command == "findings":
            print_findings(Recording(options.recording))
        else:
            print_table(Recording(options.stock), Recording(options.patched))
    except OSError as error:
        print(f"table.py: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
