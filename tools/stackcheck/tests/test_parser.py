# SPDX-License-Identifier: GPL-2.0
"""Seeded properties of the text parser, and the text that it refuses."""

import random

from support import Fixture, TestCase, check, execute

NAMES = ["cc", "a b", "worker 12", "größe", "K", "日本語", "x: [3]", "0x1f", "(sd-pam)", "12/13"]
PATHS = ["/bin/a", "/my files/größe (2)/lib.so", "/a]: r-xp b", "/x (deleted)", "[vdso]", "/a)/b"]
TYPES = ["", "COND", "UNCOND", "IND", "CALL", "IND_CALL", "RET", "COND_CALL", "COND_RET"]
HEADER = "# ========\n# cmdline : perf record sh -c a\n  12 b\n# event : name = x\n# ========\n#\n"


class Writer:
    """Makes random records, as perf prints them with random fields and as test-parse should."""

    def __init__(self, seed: int) -> None:
        self.rng = random.Random(seed)
        optional = ["comm", "tid", "cpu", "misc", "time", "event", "dso", "sym", "spec"]
        self.fields = {field for field in optional if self.rng.random() < 0.5}

    def field(self, name: str, text: str) -> str:
        return text if name in self.fields else ""

    def number(self) -> int:
        return self.rng.getrandbits(self.rng.choice([1, 12, 42, 64]))

    def start(self, pid: int) -> str:
        return (
            self.field("comm", f"{self.rng.choice(NAMES):>16} ")
            + (self.field("tid", f"{pid:7}/{pid + 1:<7} ") or f"{pid:7} ")
            + self.field("cpu", "[003] ")
            + self.field("misc", "U     ")
            + self.field("time", "   12.345678: ")
        )

    def location(self, path: str) -> str:
        return self.field("sym", " ns::f(int, char)+0x1c") + self.field("dso", f" ({path})")

    def branches(self) -> tuple[str, str]:
        text = parsed = ""
        for _ in range(self.rng.choice([0, 0, 1, 16])):
            source, target, kind = self.number(), self.number(), self.rng.choice(TYPES)
            dso = self.field("dso", f"{self.field('spec', ' ')}({self.rng.choice(PATHS)})")
            text += f" {source:#x}{dso}/{target:#x}{dso}/P/-/-/0/{kind}{self.field('spec', '/-')} "
            parsed += f" {source:x}/{target:x}/{kind}"
        return text, parsed

    def sample(self, pid: int) -> tuple[str, str]:
        text = self.start(pid) + self.field("event", "  cpu-clock:u: ")
        branches, parsed_branches = self.branches()
        if self.rng.random() < 0.5:
            ip = self.number()
            text += f" {ip:16x}{self.location('/bin/a')}{branches}\n"
            return text, f"sample {pid} {ip:x}{parsed_branches}\n"
        text, parsed = text + "\n", f"sample {pid} 0"
        for _ in range(self.rng.randrange(5)):
            ip, path = self.number(), self.rng.choice(PATHS)
            text += f"\t{ip:16x}{self.location(path)}\n"
            parsed += f" {ip:x}({self.field('dso', path)})"
        return f"{text}{branches}\n", f"{parsed}{parsed_branches}\n"

    def record(self) -> tuple[str, str]:
        pid, choice = self.rng.randrange(1, 4000000), self.rng.random()
        if choice < 0.7:
            return self.sample(pid)
        text = f"{self.start(pid)}PERF_RECORD_"
        if choice < 0.8:
            return f"{text}COMM exec: {self.rng.choice(NAMES)}:{pid}/{pid}\n", f"exec {pid}\n"
        start, size, offset = self.number(), self.number(), self.number()
        path, build_id = self.rng.choice(PATHS), self.rng.choice(["", "ab" * 20])
        origin = f"<{build_id}>" if build_id else "fe:00 1 2"
        text += f"MMAP2 {pid}/1: [{start:#x}({size:#x}) @ {offset:#x} {origin}]: r-xp {path}\n"
        return text, f"map {pid} {start:x} {size:x} {offset:x} <{build_id}> {path}\n"

    def write(self, count: int) -> tuple[str, str]:
        records = [self.record() for _ in range(count)]
        return "".join(text for text, _ in records), "".join(parsed for _, parsed in records)


class Properties(TestCase):
    def test_reads_back_what_was_written(self) -> None:
        for seed in range(60):
            text, parsed = Writer(seed).write(200)
            with self.subTest(seed=seed):
                self.assertEqual(execute("test-parse", text=text), (0, parsed, ""))

    def test_ways_of_saving_change_nothing(self) -> None:
        for seed in range(12):
            text, parsed = Writer(seed).write(200)
            for saved in (
                text.replace("\n", "\r\n"),
                "\ufeff" + HEADER + text,
                text.replace("\n", "\n# a remark\n"),
                text.expandtabs(),
                text.replace("\n", " \t \n"),
                "".join(line.rstrip() + "\n" for line in text.splitlines()),
            ):
                with self.subTest(seed=seed, start=saved[:40]):
                    self.assertEqual(execute("test-parse", text=saved), (0, parsed, ""))

    def test_a_cut_never_changes_a_number(self) -> None:
        for seed in range(100):
            writer = Writer(seed)
            text, parsed = writer.write(3)
            cut = text[: writer.rng.randrange(len(text))]
            status, out, errors = execute("test-parse", text=cut)
            with self.subTest(seed=seed):
                self.assertEqual(status != 0, "line" in errors)
                self.assertLessEqual(set(out.replace("()", "(").split()), words_and_stems(parsed))


def words_and_stems(parsed: str) -> set[str]:
    """A cut may take a frame's file name away."""
    words = set(parsed.replace("()", "(").split())
    return words | {word.split("(")[0] + "(" for word in words}


class Refusals(TestCase):
    f = Fixture("s390x")
    sample = f.branches("jump>leaf_end>UNCOND")

    def test_no_samples(self) -> None:
        for text in "", "\n", HEADER, self.f.maps():
            self.refuses("no samples", "check", "-", text=text)

    def test_nothing_to_judge(self) -> None:
        self.refuses("has a call chain or a branch", "check", "-", text=self.f.branches(""))

    def test_truncated(self) -> None:
        text = self.f.maps() + self.sample
        self.refuses("line 3: the input is cut off", "check", "-", text=text[:-8])
        self.refuses("line 3: malformed branch", "check", "-", text=text[:-22] + "\n")
        self.refuses("line 1: malformed PERF_RECORD", "check", "-", text=text[:50] + "\n")
        self.holds(check(text[:-1]))
        self.holds(check((self.f.maps() + self.f.chain("in_leaf after_tail")).rstrip()))

    def test_foreign(self) -> None:
        self.refuses("line 1: not the output of perf script", "check", "-", text="Dear all,\n")
        self.refuses("not text", "check", self.f.dir / "program")
        self.refuses("UTF-16", "check", "-", text=self.sample.encode("utf-16"))
        self.refuses("No such file", "check", "/none/perf.data")
        self.refuses("Is a directory", "check", self.f.dir)

    def test_limits(self) -> None:
        self.refuses("longer than 1 MB", "check", "-", text="1" * 1100000)
        self.refuses("8192 frames", "check", "-", text=self.f.chain("leaf " * 8193))
        self.refuses("1024 branches", "check", "-", text=self.f.branches("jump>leaf " * 1025))

    def test_damaged_perf_data(self) -> None:
        file = self.scratch() / "perf.data"
        file.write_bytes(b"PERFILE2" + bytes(30))
        self.refuses("cannot read it", "check", file)
        self.refuses("cannot run /none/perf", "check", "--perf=/none/perf", file)
