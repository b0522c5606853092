# SPDX-License-Identifier: GPL-2.0
"""Takes what a guest really recorded, and damages it in each way."""

import os
import random
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from support import TRIPLETS, Report, TestCase, check, output

ARCH = os.environ["ARCH"]
OUT = Path(os.environ["RECORDINGS"])
FILES = "--sysroot", os.environ["SYSROOT"], "--sysroot", OUT / "root", "--vdso", OUT / "vdso"
Damage = Callable[[list[str]], list[str]]
KERNEL, ONES = 0xC000000000123450, 2**64 - 1
JUNK = 0, 0xDEADBEEF, KERNEL, ONES - 3, ONES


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

    def rewrite(self, damage: Damage, share: float) -> Report:
        """Gives @damage all frames of that share of SQLite's samples."""
        rng = random.Random(1)

        def change(chain: re.Match[str]) -> str:
            frames = chain[0].splitlines(True)
            return "".join(damage(frames) if rng.random() < share else frames)

        text = (OUT / "timed.txt").read_text()
        return check(re.sub(r"(?m)(^\t *[0-9a-f]+ \(.*\n)+", change, text), *FILES)

    def test_cut_or_emptied(self) -> None:
        self.assertEqual(self.rewrite(lambda frames: frames, 1)["status"], 0)
        for share in 0.3, 0.95:
            self.assertEqual(self.rewrite(lambda f: f[:1], share)["status"], 2)
            self.assertEqual(self.rewrite(lambda _: [], share)["status"], 2)

    def test_junk(self) -> None:
        for value in JUNK:
            for dso in "[unknown]", "[kernel.kallsyms]":
                for kept, share in (0, 0.3), (0, 0.95), (1, 0.3), (1, 0.95), (3, 0.95):
                    with self.subTest(value=hex(value), dso=dso, kept=kept, share=share):
                        damage = partial(replace_from, kept, f"\t{value:16x} ({dso})\n")
                        self.assertNotEqual(self.rewrite(damage, share)["status"], 0)

    def test_perf_data_gives_what_its_text_does(self) -> None:
        from_text = check("", *FILES, source=OUT / "chains.txt")
        from_data = check("", *FILES, source=OUT / "chains.data")
        self.assertEqual(from_data["samples"]["read"], from_text["samples"]["read"])
        self.assertGreaterEqual(from_data["chains"]["true"], 20)


def edit(entry: str, field: int, change: Callable[[str], str]) -> str:
    fields = entry.split("/")
    fields[field] = change(fields[field])
    return "/".join(fields)


def replace_from(at: int, junk: str, entries: list[str]) -> list[str]:
    return entries[:at] + [junk] * len(entries[at:])


def set_field(field: int, value: int, entries: list[str]) -> list[str]:
    return [edit(entry, field, lambda _: hex(value)) for entry in entries]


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

    def rewrite(self, damage: Damage, share: float) -> Report:
        """Gives @damage all entries of that share of the samples."""
        rng, lines = random.Random(1), []
        for line in (OUT / f"{self.name}.txt").read_text().splitlines():
            if is_metadata(line) or " 0x" not in line or rng.random() >= share:
                lines.append(line)
                continue
            at = line.index(" 0x")
            lines.append(" ".join([line[:at], *damage(line[at:].split())]))
        return check("\n".join([*lines, ""]), *FILES)

    def test_junk_for_all_but_the_newest(self) -> None:
        for source, target in (0xDEADBEEF, 0x12345678), (0, 0), (KERNEL, KERNEL), (ONES, ONES):
            for kept, share in (1, 1), (8, 1), (1, 0.3):
                junk = f"{source:#x}/{target:#x}/-/-/-/0//-"
                with self.subTest(junk=junk, kept=kept, share=share):
                    report = self.rewrite(partial(replace_from, kept, junk), share)
                    self.assertEqual(report["status"], 1)

    def test_junk_for_every_source_or_target(self) -> None:
        for value in JUNK:
            for field, share in (0, 1), (1, 1), (0, 0.3), (1, 0.3):
                with self.subTest(value=hex(value), field=field, share=share):
                    report = self.rewrite(partial(set_field, field, value), share)
                    self.assertNotEqual(report["status"], 0)

    def test_emptied(self) -> None:
        for share in 0.6, 0.95:
            self.assertEqual(self.rewrite(lambda _: [], share)["status"], 2)

    def test_other_build_without_an_id(self) -> None:
        """The library's code moves by a few bytes, from its start or from half way."""
        text = (OUT / f"{self.name}.txt").read_text()
        path = next(word for word in text.split() if "libsqlite3" in word)
        whole = Path(os.environ["SYSROOT"] + path).read_bytes()
        headers = output(f"{TRIPLETS[ARCH]}-objdump", "-h", os.environ["SYSROOT"] + path)
        fields = headers.split(" .text ")[1].split()
        size, start = int(fields[0], 16), int(fields[3], 16)
        root = self.scratch()
        file, end = Path(f"{root}{path}"), start + size
        file.parent.mkdir(parents=True)
        for at in start, start + size // 16 * 8:
            file.write_bytes(whole[:at] + bytes(24) + whole[at : end - 24] + whole[end:])
            report = check(text, "--sysroot", root, *FILES)
            self.finds(report, "unjudged", "another build")
            self.assertEqual(report["branches"]["wrong"], 0)


class Software(Hardware):
    """SQLite under the software branch stack."""

    name = "software"
