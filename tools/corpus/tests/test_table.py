# SPDX-License-Identifier: GPL-2.0
"""table.py counts every sample, and tells a broken instrument from poor figures."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

TABLE = Path(__file__).parents[1] / "table.py"
COUNTERS = ["work.ruby", "pswpout", "pswpin", "pgsteal_file", "workingset_refault_file"]


def lines(count, column, why="", profilers=("perf", "bpftrace"), cgroup=7):
    return "".join(f"{name}\t{cgroup}\t1\t{column}\t{why}\tf\n" * count for name in profilers)


UNPRINTED = "no profiler printed this tick"
POOR = lines(1, "short") + lines(999, "wrong")


def run(command, rulings, still=None, operands=()):
    with tempfile.TemporaryDirectory() as directory:
        for name, text in {
            "programs": "7 ruby\n",
            "before": "".join(f"{key} 5\n" for key in COUNTERS),
            "after": "".join(f"{key} {5 if key == still else 9000}\n" for key in COUNTERS),
            "rulings": rulings,
        }.items():
            Path(directory, name).write_text(text, encoding="utf-8")
        words = [sys.executable, TABLE, command, directory, *operands]
        return subprocess.run(words, capture_output=True, text=True, check=False)


class Table(unittest.TestCase):
    def refuses(self, message, *recording):
        result = run("check", *recording)
        self.assertEqual(result.returncode, 1)
        self.assertIn(message, result.stdout)

    def test_poor_figures_are_no_fault_of_the_instrument(self):
        self.assertEqual(run("check", POOR).returncode, 0)

    def test_a_program_is_held_to_its_floor(self):
        right = lines(98, "whole") + lines(1, "stackless")
        for rulings, status in (
            (right + lines(1, "short"), 0),
            (right + lines(2, "short", profilers=["bpftrace"]), 1),
            (right + lines(2, "unjudged"), 1),
            (right * 50 + lines(1, "wrong", profilers=["perf"]), 1),
            ("", 1),
        ):
            self.assertEqual(run("hold", rulings, operands=["ruby", "99"]).returncode, status)

    def test_a_broken_instrument_fails(self):
        self.refuses("ruby did no work", POOR, "work.ruby")
        for counter in COUNTERS[1:]:
            self.refuses(f"too little reclaim: {counter}", POOR, counter)
        self.refuses("only 999 samples from perf", POOR.split("\n", 1)[1])
        self.refuses("3 samples have no", POOR + lines(3, "lost", UNPRINTED, ["-"]))
        self.refuses("1 lost: gone", POOR + lines(1, "lost", "gone", ["perf"], cgroup=0))
        self.refuses(
            "4 samples have no", POOR + lines(2, "unjudged", "the profiler lost the stack")
        )

    def test_shares_are_of_all_samples(self):
        rulings = lines(4, "whole") + lines(1, "whole", "by the code") + lines(2, "short")
        rulings += lines(3, "unjudged") + lines(50, "wrong", cgroup=1)
        row = "| ruby | perf | 50.0 | 20.0 | 0 | 30.0 | 0 | 10.0 |"
        self.assertIn(row, run("table", rulings).stdout)

    def test_a_sample_that_was_not_printed_is_not_whole(self):
        table = run("table", lines(3, "whole") + lines(1, "lost", UNPRINTED, ["-"])).stdout
        self.assertIn("| ruby | bpftrace | 75.0 | 0 | 0 | 25.0 |", table)

    def test_rounding_hides_no_sample(self):
        table = run("table", lines(9999, "whole") + lines(1, "wrong")).stdout
        self.assertIn("| ruby | perf | 99.9 | 0 | 0.1 | 0 |", table)
