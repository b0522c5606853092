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
COLUMNS = ("whole", "short", "wrong", "unjudged", "stackless")
MIN_SAMPLES = 1000
# bpftrace loses a stack that finds its bucket taken in both tables of stacks.bt, and the kernel
# would skip its program if bpftrace were preempted in a look-up. Both count as unjudged samples.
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
        """Why the figures cannot be trusted."""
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

    def counts(self, program: str, profiler: str) -> Counter[str]:
        return Counter(ruling.column for ruling in self.rulings[program, profiler])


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


def hold(recording: Recording, programs: list[str], floor: float) -> int:
    """The empty stack of a task that has none is as right as a whole one."""
    status = 0
    for profiler in PROFILERS:
        counts: Counter[str] = Counter()
        for program in programs:
            counts += recording.counts(program, profiler)
        right, total = counts["whole"] + counts["stackless"], counts.total()
        print(f"{profiler}: {right} of {total} are whole or stackless, {counts['wrong']} wrong")
        if counts["wrong"] or not total or 100 * right < floor * total:
            status = 1
    return status


def print_table(recording: Recording) -> None:
    headings = " | ".join(column.capitalize() for column in COLUMNS)
    print(f"| Program | Through | {headings} | Whole by the code alone |")
    print("|---|---|" + "---:|" * (len(COLUMNS) + 1))
    for program in recording.programs:
        for profiler in PROFILERS:
            rulings = recording.rulings[program, profiler]
            counts = [recording.counts(program, profiler)[column] for column in COLUMNS]
            counts.append(sum(ruling.why == "by the code" for ruling in rulings))
            shares = " | ".join(percent(count, len(rulings)) for count in counts)
            print(f"| {program} | {profiler} | {shares} |")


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
    for name, purpose in (
        ("check", "fail if the instrument did not work"),
        ("findings", "print the commonest rulings, with their functions"),
        ("table", "print the shares of all samples, in percent"),
        ("hold", "fail if a program has a wrong stack, or too few whole ones"),
    ):
        command = commands.add_parser(name, help=purpose)
        command.add_argument("recording", type=Path)
        if name == "hold":
            command.add_argument("programs", help="named with commas, to count together")
            command.add_argument("percent", type=float)
    options = parser.parse_args()
    try:
        recording = Recording(options.recording)
        if options.command == "check":
            return check(recording)
        if options.command == "hold":
            return hold(recording, options.programs.split(","), options.percent)
        if options.command == "findings":
            print_findings(recording)
        else:
            print_table(recording)
    except OSError as error:
        print(f"table.py: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
