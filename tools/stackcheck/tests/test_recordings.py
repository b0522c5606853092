# SPDX-License-Identifier: GPL-2.0
"""Takes what a guest really recorded, and damages it in each way."""

import os
import random
from collections.abc import Callable
from pathlib import Path

from support import TRIPLETS, Report, TestCase, check, output

ARCH = os.environ["ARCH"]
OUT = Path(os.environ["RECORDINGS"])
FILES = "--sysroot", os.environ["SYSROOT"], "--sysroot", OUT / "root", "--vdso", OUT / "vdso"
Damage = Callable[[list[str]], list[str]]


def is_metadata(line: str) -> bool:
    return line.startswith("#") or "PERF_RECORD_" in line


def offsets(function: str) -> range:
    """The workload is position-independent, so its addresses are its file offsets."""
    symbols = output(f"{TRIPLETS[ARCH]}-nm", "-S", OUT / "root/lab/work/workload").splitlines()
    start, size = next(line.split()[:2] for line in symbols if line.endswith(f" {function}"))
    return range(int(start, 16), int(start, 16) + int(size, 16))


class Chains(TestCase):
    """The samples in probe(), whose last frames are inner, middle, outer, top, main and libc."""

    def judge(self, damage: Damage) -> Report:
        text = (OUT / "chains.txt").read_text()
        result = "".join(line for line in text.splitlines(True) if is_metadata(line))
        result = result[: result.rindex("\n", 0, result.index("PERF_RECORD_EXIT")) + 1]
        probe = offsets("probe")
        for block in text.split("\n\n"):
            lines = [line for line in block.splitlines() if line and not is_metadata(line)]
            if len(lines) > 1 and "workload" in lines[1] and int(lines[1].split()[0], 16) in probe:
                last = next(i for i, line in enumerate(lines) if "libc" in line)
                frames = lines[1 : last - 5] + damage(lines[last - 5 : last + 1])
                result += "\n".join([lines[0], *frames, "", ""])
        return check(result, *FILES)

    def caught(self, damage: Damage) -> None:
        report = self.judge(damage)
        self.assertEqual((report["status"], report["chains"]["wrong"]), (1, 20))

    def test_true(self) -> None:
        report = self.judge(lambda frames: frames)
        self.holds(report)
        self.assertEqual((report["chains"]["true"], report["chains"]["calls_proven"]), (20, 80))

    def test_dropped(self) -> None:
        self.caught(lambda f: f[:1] + f[2:])
        self.caught(lambda f: f[:3] + f[4:])

    def test_invented(self) -> None:
        self.caught(lambda f: [*f[:2], f[1], *f[2:]])
        self.caught(lambda f: [*f[:2], f[4], *f[2:]])
        self.caught(lambda f: [*f[:2], f"\t{0x1234:16x} ([unknown])", *f[2:]])

    def test_swapped(self) -> None:
        self.caught(lambda f: [f[0], f[2], f[1], *f[3:]])
        self.caught(lambda f: [*f[:3], f[4], f[3], f[5]])

    def test_perf_data_gives_what_its_text_does(self) -> None:
        from_text = check("", *FILES, source=OUT / "chains.txt")
        from_data = check("", *FILES, source=OUT / "chains.data")
        self.assertEqual(from_data["samples"]["read"], from_text["samples"]["read"])
        self.assertGreaterEqual(from_data["chains"]["true"], 20)


def edit(entry: str, field: int, change: Callable[[str], str]) -> str:
    fields = entry.split("/")
    fields[field] = change(fields[field])
    return "/".join(fields)


class Hardware(TestCase):
    """SQLite under QEMU's POWER10 BHRB."""

    name = "hardware"

    def judge(self, damage: Damage) -> tuple[Report, int]:
        """Gives @damage three neighbouring entries of each sample, all different."""
        rng, lines, damaged = random.Random(1), [], 0
        for line in (OUT / f"{self.name}.txt").read_text().splitlines():
            entries = [word for word in line.split() if word.startswith("0x")]
            at = rng.randrange(1, max(len(entries) - 4, 2))
            if is_metadata(line) or len(entries) < 8 or len(set(entries[at : at + 3])) < 3:
                lines.append(line)
                continue
            entries[at : at + 3] = damage(entries[at : at + 3])
            lines.append(" ".join([line[: line.index(" 0x")], *entries]))
            damaged += 1
        self.assertGreater(damaged, 50)
        return check("\n".join([*lines, ""]), *FILES), damaged

    def caught(self, damage: Damage, share: float) -> None:
        """Damage can give another history that the code allows, so not all of it can show."""
        report, damaged = self.judge(damage)
        self.assertEqual(report["status"], 1)
        self.assertGreaterEqual(report["branches"]["wrong"], share * damaged)

    def test_true(self) -> None:
        for suffix in "txt", "data":
            report = check("", *FILES, "--min-branches=1000", source=OUT / f"{self.name}.{suffix}")
            self.assertEqual((report["status"], report["branches"]["wrong"]), (0, 0), report)

    def test_source(self) -> None:
        self.caught(lambda e: [edit(e[0], 0, lambda ip: hex(int(ip, 16) - 4)), *e[1:]], 0.9)

    def test_target(self) -> None:
        self.caught(lambda e: [edit(e[0], 1, lambda ip: hex(int(ip, 16) + 4)), *e[1:]], 0.6)

    def test_type(self) -> None:
        self.caught(lambda e: [edit(e[0], 6, lambda _: "COND_CALL"), *e[1:]], 0.99)

    def test_order(self) -> None:
        self.caught(lambda e: [e[1], e[0], e[2]], 0.9)

    def test_dropped(self) -> None:
        self.caught(lambda e: [e[0], e[2]], 0.4)

    def test_repeated(self) -> None:
        self.caught(lambda e: [e[0], e[1], e[1], e[2]], 0.7)


class Software(Hardware):
    """SQLite under the software branch stack."""

    name = "software"
