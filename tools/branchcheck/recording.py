# SPDX-License-Identifier: GPL-2.0
"""Reads the samples of a perf.data file, in either byte order.

"perf script" will not do: it prints a sample's call chain in place of its address.
"""

import struct
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

RECORD_LOST, RECORD_FORK, RECORD_SAMPLE, RECORD_MMAP2 = 2, 7, 9, 10
MODE_MASK, MODE_USER = 7, 2
IP, TID, TIME, ADDR, READ, CALLCHAIN, ID, CPU, PERIOD, STREAM_ID, RAW, BRANCH_STACK = (
    1 << bit for bit in range(12)
)
IDENTIFIER = 1 << 16
ONE_WORD_FIELDS = (IDENTIFIER, IP, TID, TIME, ADDR, ID, STREAM_ID, CPU, PERIOD)
BRANCH_HW_INDEX = 1 << 17
FIRST_CONTEXT_MARKER = 2**64 - 4095


class Mapping(NamedTuple):
    start: int
    end: int
    offset: int
    path: str


class Branch(NamedTuple):
    source: int
    target: int


class Sample(NamedTuple):
    pid: int
    address: int
    in_user_mode: bool
    period: int
    chain: list[int]
    branches: list[Branch]  # newest first
    mappings: tuple[Mapping, ...]  # newest first

    def ranges(self) -> Iterator[tuple[int, int]]:
        """The first and last instruction of each stretch that ran between two entries."""
        for newer, older in zip(self.branches, self.branches[1:], strict=False):
            yield older.target, newer.source


class Recording:
    """The samples of the file's first event. The guest had one CPU, so they are in order."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.data = path.read_bytes()
        if self.data[:8] not in (b"PERFILE2", b"2ELIFREP"):
            sys.exit(f"{path} is not a perf.data file")
        self.order = "<" if self.data[:8] == b"PERFILE2" else ">"
        attr, _, self.start, self.size = self.unpack("4Q", 24)
        self.fixed_period, self.fields = self.unpack("2Q", attr + 16)
        (self.branch_filter,) = self.unpack("Q", attr + 72)
        if self.fields & (READ | RAW) or ~self.fields & (IP | TID):
            sys.exit(f"{path}: cannot read samples of the type {self.fields:#x}")
        self.words = [field for field in ONE_WORD_FIELDS if self.fields & field]

    def unpack(self, layout: str, at: int) -> tuple[int, ...]:
        return struct.unpack_from(self.order + layout, self.data, at)

    def __iter__(self) -> Iterator[Sample]:
        mappings: dict[int, tuple[Mapping, ...]] = {}
        at = self.start
        while at < self.start + self.size:
            kind, misc, size = self.unpack("IHH", at)
            body, at = at + 8, at + size
            if kind == RECORD_SAMPLE:
                yield self.sample(body, misc, mappings)
            elif kind == RECORD_MMAP2:
                pid, _, start, length, offset = self.unpack("2I3Q", body)
                name = self.data[body + 64 : at].partition(b"\0")[0].decode()
                mapping = Mapping(start, start + length, offset, name)
                mappings[pid] = (mapping, *mappings.get(pid, ()))
            elif kind == RECORD_FORK:
                pid, parent = self.unpack("2I", body)
                mappings[pid] = mappings.get(parent, ())
            elif kind == RECORD_LOST:
                sys.exit(f"{self.path}: perf lost records, so the profile has holes")
            elif size < 8:
                sys.exit(f"{self.path}: the record at {body - 8:#x} is damaged")

    def sample(self, at: int, misc: int, mappings: dict[int, tuple[Mapping, ...]]) -> Sample:
        word = dict(zip(self.words, self.unpack(f"{len(self.words)}Q", at), strict=True))
        (pid,) = self.unpack("I", at + 8 * self.words.index(TID))
        at += 8 * len(self.words)
        chain: list[int] = []
        branches: list[Branch] = []
        if self.fields & CALLCHAIN:
            (count,) = self.unpack("Q", at)
            chain = [ip for ip in self.unpack(f"{count}Q", at + 8) if ip < FIRST_CONTEXT_MARKER]
            at += 8 + 8 * count
        if self.fields & BRANCH_STACK:
            (count,) = self.unpack("Q", at)
            at += 16 if self.branch_filter & BRANCH_HW_INDEX else 8
            entries = self.unpack(f"{3 * count}Q", at)
            branches = list(map(Branch, entries[::3], entries[1::3]))
        in_user_mode = misc & MODE_MASK == MODE_USER
        period = word.get(PERIOD, self.fixed_period)
        return Sample(pid, word[IP], in_user_mode, period, chain, branches, mappings.get(pid, ()))


def describe_stacks(samples: list[Sample]) -> str:
    entries = sum(len(sample.branches) for sample in samples)
    return (
        f"{len(samples)} samples, {percent_empty(samples):.2f}% with empty stacks, "
        f"{entries / len(samples):.1f} entries on average"
    )


def percent_empty(samples: list[Sample]) -> float:
    return 100 * sum(not sample.branches for sample in samples) / len(samples)
