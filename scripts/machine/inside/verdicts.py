# SPDX-License-Identifier: GPL-2.0
"""Judge the parts' output in a report, on standard input, as the lab judges a suite's.

Prints PART, OUTCOME, TEST and DETAIL, with tabs between them. The outcome is passed, failed or
skipped, or "says" for a line that the test printed.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from report import Case, judge

SECTION = re.compile(r"^== Output of (.*)\n\n((?:    .*\n)*)", re.MULTILINE)
STATUS = re.compile(r"exit status (\d+)")
ERROR = ("! ", "enclose: ")
CUT_SHORT = 125


def cases_in(output: str) -> list[Case]:
    lines = [line[4:] for line in output.split("\n")[:-1]]
    ending = STATUS.fullmatch(lines[-1]) if lines else None
    errors = [line.removeprefix("! ") for line in lines if line.startswith(ERROR)]
    with TemporaryDirectory() as directory:
        run = Path(directory)
        (run / "ktap").write_text("\n".join(line for line in lines if not line.startswith(ERROR)))
        (run / "log").write_text("\n".join(errors))
        # Every skip is reported as one, and the summary holds it against the machine.
        (run / "skips").write_text(".")
        return judge(run, int(ending[1]) if ending else CUT_SHORT)


def rows(report: str) -> Iterator[tuple[str, ...]]:
    for part, output in SECTION.findall(report):
        for case in cases_in(output):
            yield part, case.outcome, case.name, case.reason
            for line in case.log.splitlines() if case.outcome == "passed" else ():
                yield part, "says", case.name, line.lstrip("# ")


if __name__ == "__main__":
    for row in rows(sys.stdin.buffer.read().decode(errors="replace")):
        print(*(" ".join(field.split()) for field in row), sep="\t")
