# SPDX-License-Identifier: GPL-2.0
"""Runs stackcheck, and writes profiles of the assembly fixtures."""

import json
import os
import subprocess
import tempfile
import unittest
from functools import partial
from pathlib import Path
from typing import Any

BUILD = Path(os.environ["STACKCHECK_BUILD"])
TRIPLETS = {"s390x": "s390x-linux-gnu", "ppc64le": "powerpc64le-linux-gnu"}
LOOK_AHEAD_TRIPLETS = {"x86_64": "x86_64-linux-gnu", "arm64": "aarch64-linux-gnu"}
ALL_TRIPLETS = TRIPLETS | LOOK_AHEAD_TRIPLETS
BASES = {"program": 0x2AA00000000, "library.so": 0x3FF80000000}
Report = dict[str, Any]


def output(*command: str | Path) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def execute(program: str, *args: str | Path, text: str | bytes | Path = "") -> tuple[int, str, str]:
    """@text is piped in, or redirected if it is a file. A sanitizer gets a status of its own."""
    env = dict(os.environ, ASAN_OPTIONS="exitcode=99", UBSAN_OPTIONS="exitcode=99", HOME="/none")
    run = partial(subprocess.run, [BUILD / program, *args], capture_output=True, env=env)
    if isinstance(text, Path):
        with text.open() as file:
            done = run(stdin=file)
    else:
        done = run(input=text.encode() if isinstance(text, str) else text)
    errors = done.stderr.decode(errors="replace")
    assert done.returncode in (0, 1, 2), errors
    return done.returncode, done.stdout.decode(errors="surrogateescape"), errors


def check(text: str | bytes, *args: str | Path, source: str | Path = "-") -> Report:
    status, out, errors = execute("stackcheck", "check", "--json", *args, source, text=text)
    assert out, errors
    report: Report = json.loads(out.encode())
    assert report["status"] == status
    return report


def mapping(path: str | Path, base: int, pid: int = 7, build_id: str = "") -> str:
    origin = f"<{build_id}>" if build_id else "fe:00 12 0"
    return (
        f"{pid:7} PERF_RECORD_MMAP2 {pid}/{pid}: [{base:#x}(0x10000) @ 0 {origin}]: r-xp {path}\n"
    )


def event(name: str, attributes: str, kind: int = 1) -> str:
    """A line of the header. perf leaves out a type of 0, which is the hardware's."""
    attributes = f"type = {kind}, {attributes}" if kind else attributes
    return f"# event : name = {name}, , id = {{ 4, 5 }}, {attributes}, mmap2 = 1\n"


class Fixture:
    """A fixture's labels, as addresses in a made-up process."""

    def __init__(self, arch: str) -> None:
        self.arch = arch
        self.dir = BUILD / arch
        self.labels = {"nowhere": 0x5000, "zero": 0, "marker": 2**64 - 512}
        for name, base in BASES.items():
            for line in self.tool("nm", "--defined-only", self.dir / name).splitlines():
                address, _, label = line.split()
                self.labels[label] = base + int(address, 16)

    def tool(self, name: str, *args: str | Path) -> str:
        return output(f"{ALL_TRIPLETS[self.arch]}-{name}", *args)

    def address(self, label: str) -> int:
        name, _, offset = label.partition("+")
        return self.labels[name] + int(offset or 0)

    def maps(self, program: str | Path = "") -> str:
        first = mapping(program or self.dir / "program", BASES["program"])
        return first + mapping(self.dir / "library.so", BASES["library.so"])

    def chain(self, labels: str, pid: int = 7) -> str:
        frames = "".join(f"\t{self.address(label):16x}\n" for label in labels.split())
        return f"{pid:7} \n{frames}\n"

    def branches(self, entries: str, ip: str = "leaf") -> str:
        """Takes FROM>TO[>TYPE] words, oldest first."""
        line = f"      7  {self.address(ip):16x}"
        for entry in reversed(entries.split()):
            source, target, kind = f"{entry}>".split(">")[:3]
            line += f" 0x{self.address(source):x}/0x{self.address(target):x}/-/-/-/0/{kind}/- "
        return line + "\n"


class TestCase(unittest.TestCase):
    def scratch(self) -> Path:
        return Path(self.enterContext(tempfile.TemporaryDirectory()))

    def holds(self, report: Report) -> None:
        self.assertEqual((report["status"], report["findings"]), (0, []))

    def finds(self, report: Report, kind: str, why: str) -> None:
        found = [f["why"] for f in report["findings"] if f["class"] == kind]
        self.assertTrue(any(why in text for text in found), report["findings"])
        self.assertEqual(report["status"], 1 if kind == "wrong" else 2)

    def refuses(self, why: str, *args: str | Path, text: str | bytes | Path = "") -> None:
        status, out, errors = execute("stackcheck", *args, text=text)
        self.assertEqual((status, out), (2, ""))
        self.assertIn(why, errors)
