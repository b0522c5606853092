# SPDX-License-Identifier: GPL-2.0
"""Options, thresholds and the forms of the report."""

import os
import re
from pathlib import Path
from unittest import mock

from support import Fixture, TestCase, check, execute, mapping


class Command(TestCase):
    f = Fixture("s390x")
    true, wrong = f.chain("in_leaf after_tail"), f.chain("in_leaf after_middle")
    unjudged = f.chain("in_leaf after_tail", pid=9)

    def test_thresholds(self) -> None:
        for text, option, status in (
            (self.true * 99 + self.wrong, "--top=5", 1),
            (self.true * 99 + self.wrong, "--max-wrong=1", 0),
            (self.true * 99 + self.wrong, "--max-wrong=0.9%", 1),
            (self.true * 9 + self.unjudged, "--top=5", 0),
            (self.true * 9 + self.unjudged, "--max-unjudged=9", 2),
            (self.unjudged, "--max-unjudged=100", 2),
            (self.unjudged * 99 + self.wrong, "--top=5", 1),
            (self.true * 3, "--min-samples=3", 0),
            (self.true * 3, "--min-samples=4", 2),
            (self.f.branches("jump>leaf_end"), "--min-branches=1", 0),
            (self.f.branches("jump>leaf_end"), "--min-branches=2", 2),
        ):
            with self.subTest(option=option, status=status):
                self.assertEqual(check(self.f.maps() + text, option)["status"], status)

    def test_text(self) -> None:
        text = self.f.maps() + self.wrong
        status, out, _ = execute("stackcheck", "check", "--examples=1", "-", text=text)
        self.assertEqual(status, 1)
        self.assertIn("leaf+0x4 (program): the caller's call does not lead here\n", out)
        self.assertRegex(out, r"\n +! _start\+0x10 \(program\)\n")
        self.assertTrue(out.endswith("Verdict: the profile does not hold\n"))

    def test_ktap(self) -> None:
        file = self.scratch() / "report"
        execute("stackcheck", "check", "--ktap", "-o", file, "-", text=self.f.maps() + self.wrong)
        lines = [line for line in file.read_text().splitlines() if not line.startswith("#")]
        self.assertEqual(lines[:2], ["KTAP version 1", f"1..{len(lines) - 2}"])
        self.assertIn("not ok 2 at most 0% of judged chains wrong", lines)

    def test_report_never_overwrites_an_input(self) -> None:
        root = self.scratch()
        (root / "threads").mkdir()
        files = {
            "profile": (self.f.maps(root / "program") + self.true).encode(),
            "plain": self.true.encode(),
            "program": (self.f.dir / "program").read_bytes(),
            "perf.data": b"PERFILE2" + bytes(30),
            "threads/data": b"PERFILE2" + bytes(30),
            "threads/data.0": b"samples",
        }
        for name, content in files.items():
            (root / name).write_bytes(content)
        profile, plain, program, data, _, part = (root / name for name in files)
        (root / "soft").symlink_to(plain)
        (root / "hard").hardlink_to(plain)
        why = "which the report would overwrite"
        for out, *args in (
            (profile, profile),
            (data, data),
            (plain, plain),
            (root / "soft", plain),
            (plain, root / "soft"),
            (root / "hard", plain),
            (part, root / "threads"),
            (program, profile),
            (plain, "--vdso", plain, profile),
            (plain, "--perf", plain, data),
        ):
            self.refuses(why, "check", "-o", out, *args)
            self.refuses(why, "check", *args, "-o", out)
        self.refuses(why, "check", "-o", plain, "-", text=plain)
        self.refuses(why, "check", "-o", profile, "-", text=files["profile"])
        self.refuses(why, "run", "-o", program, program)
        self.refuses(why, "run", "-o", plain, "sh", plain)
        self.refuses(why, "run", "-o", plain, "cat", text=plain)
        self.assertEqual({name: (root / name).read_bytes() for name in files}, files)

    def test_vdso_replaces_its_copy_but_no_recording(self) -> None:
        file = self.scratch() / "file"
        for _ in "new", "again":
            self.assertEqual(execute("stackcheck", "vdso", file)[0], 0)
            self.assertEqual(file.read_bytes()[:4], b"\x7fELF")
        for content in b"PERFILE2" + bytes(30), (self.f.maps() + self.true).encode():
            file.write_bytes(content)
            self.refuses("is a recording", "vdso", file)
            self.assertEqual(file.read_bytes(), content)

    def test_failure_leaves_the_last_report(self) -> None:
        root = self.scratch()
        last = "the last report\n" * 100
        (root / "old").write_text(last)
        for out in root / "old", root / "new":
            self.refuses("No such file", "check", "-o", out, "/none")
            self.refuses("not the output", "check", "-o", out, "-", text="Dear all,\n")
            self.refuses("a command to sample", "run", "-o", out)
        self.assertEqual([(f.name, f.read_text()) for f in root.iterdir()], [("old", last)])
        self.refuses("/none/report: No such", "run", "-o", "/none/report", "true")
        text = self.f.maps() + self.true
        execute("stackcheck", "check", "-o", root / "old", "-", text=text)
        shown = execute("stackcheck", "check", "-o", "/dev/stdout", "-", text=text)[1]
        self.assertEqual((root / "old").read_text(), shown)

    def test_perf_from_the_environment(self) -> None:
        root = self.scratch()
        data, perf = root / "perf.data", root / "my perf"
        data.write_bytes(b"PERFILE2" + bytes(30))
        (root / "text").write_text(self.f.maps() + self.true)
        perf.write_text(f'#!/bin/sh\ncase "$*" in *-F*) cat {root}/text ;; esac\n')
        perf.chmod(0o755)
        with mock.patch.dict(os.environ, PERF=str(perf)):
            self.holds(check("", source=data))
            self.refuses("cannot run /none/perf", "check", "--perf=/none/perf", data)
        with mock.patch.dict(os.environ, PERF=""):
            self.refuses("'perf script' cannot read it", "check", data)

    def test_names_that_are_not_text(self) -> None:
        text = (mapping("/a\x1b\\?", self.f.address("leaf")) + self.true).encode()
        text = text.replace(b"?", b"\xff\xed\xa0\x80")
        self.assertEqual(check(text)["findings"][0]["function"], "/a\x1b\\" + "\ufffd" * 4)
        self.assertNotIn("\x1b", execute("stackcheck", "check", "-", text=text)[1])

    def test_bad_usage(self) -> None:
        self.refuses("no command")
        self.refuses("unknown command 'chek'", "chek")
        self.refuses("--colour", "check", "--colour", "-")
        self.refuses("one input", "check")
        self.refuses("a percentage", "check", "--max-wrong=nan", "-")
        self.refuses("a number", "check", "--top=-1", "-")
        self.refuses("unknown filter 'calls'", "check", "--branch-filter=u,calls", "-")
        self.refuses("--sysroot /none", "check", "--sysroot=/none", "-")
        self.refuses("a command to sample", "run")
        self.refuses("--stack-size takes", "run", "--stack-size=65536", "true")

    def test_every_option_is_in_the_help_and_the_manual(self) -> None:
        source = Path(__file__).parent.parent
        code = "".join(file.read_text() for file in source.glob("*.[ch]"))
        options = set(re.findall(r'{ "([a-z-]+)", (?:no|required)_argument', code)) - {"help"}
        self.assertGreater(len(options), 15)
        manual = (source / "stackcheck.1").read_text().replace("\\-", "-")
        for text in execute("stackcheck", "--help")[1], manual:
            self.assertEqual({name for name in options if f"--{name}" not in text}, set())
