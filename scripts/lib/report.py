# SPDX-License-Identifier: GPL-2.0
"""Judge the suites' output with the kernel's KTAP parser; write results.ktap and junit.xml.

Usage: report.py RESULTS-DIRECTORY RUN-DIRECTORY...
"""

import io
import re
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from kunit_parser import Test, TestStatus, parse_run_tests
from kunit_printer import Printer

NOT_XML = re.compile("[^\t\n\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")
PLAN = re.compile(r"1\.\.\d+")
LAST_LINES = 8


@dataclass
class Case:
    name: str
    outcome: str  # passed, failed or skipped
    reason: str = ""
    log: str = ""


def read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace") if path.exists() else ""


def plan_first(output: str) -> list[str]:
    """TAP lets the plan come last, which the kernel's parser does not."""
    lines = [line for line in output.splitlines() if not re.match(r"K?TAP version", line)]
    return ["KTAP version 1", *sorted(lines, key=lambda line: not PLAN.match(line))]


def cases_of(test: Test, prefix: str, skips: list[str]) -> Iterator[Case]:
    for sub in test.subtests:
        name, log = prefix + sub.name, "\n".join(sub.log)
        inner = list(cases_of(sub, f"{name}: ", skips))
        yield from inner
        if sub.status == TestStatus.SKIPPED and not inner:
            if any(re.search(pattern, name) for pattern in skips):
                yield Case(name, "skipped", sub.skip_reason)
            else:
                yield Case(name, "failed", f"unexpected skip: {sub.skip_reason}", log)
        elif not sub.ok_status():
            if not any(case.outcome == "failed" for case in inner):
                yield Case(name or "a planned test", "failed", sub.status.name.lower(), log)
        elif not inner:
            yield Case(name, "passed", log=log)


def judge(run: Path, status: int) -> list[Case]:
    lines, errors = plan_first(read(run / "ktap")), io.StringIO()
    test = parse_run_tests(lines, Printer(output=errors))
    skips = list(filter(None, read(run / "skips").splitlines()))
    cases = list(cases_of(test, "", skips))
    log = read(run / "log")
    last = log.strip().rpartition("\n")[2]
    if status and (status > 1 or not any(case.outcome == "failed" for case in cases)):
        cases.append(Case("the run", "failed", f"exit status {status}: {last}", log))
    elif not cases:
        cases.append(Case("the run", "failed", "no test ran", log))
    elif test.counts.errors or test.expected_count is None:
        reason = "the KTAP is incomplete or malformed"
        cases.append(Case("the run", "failed", reason, errors.getvalue()))
    elif sum(bool(re.match(r"(not )?ok \d", line)) for line in lines) != test.expected_count:
        cases.append(Case("the run", "failed", "more results than the plan says"))
    return cases


def junit_suite(name: str, seconds: str, cases: list[Case]) -> ElementTree.Element:
    counts = Counter(case.outcome for case in cases)
    suite = ElementTree.Element("testsuite", name=name, time=seconds, tests=str(len(cases)))
    suite.attrib.update(failures=str(counts["failed"]), skipped=str(counts["skipped"]))
    for case in cases:
        node = ElementTree.SubElement(suite, "testcase", classname=name, name=case.name)
        if case.outcome != "passed":
            tag = "failure" if case.outcome == "failed" else "skipped"
            ElementTree.SubElement(node, tag, message=case.reason)
        if case.log:
            ElementTree.SubElement(node, "system-out").text = case.log
    return suite


def ktap_suite(number: int, run: Path, cases: list[Case]) -> Iterator[str]:
    yield from ("  KTAP version 1", f"  # Subtest: {run.name}", f"  1..{len(cases)}")
    for index, case in enumerate(cases, 1):
        for line in case.log.splitlines():
            yield "  # " + re.sub(r"^\s*# ?", "", line)
        if case.outcome == "failed":
            yield f"  # {case.reason}; the output is in {run}"
        verdict = "not ok" if case.outcome == "failed" else "ok"
        skip = f" # SKIP {case.reason}" if case.outcome == "skipped" else ""
        yield f"  {verdict} {index} {case.name}{skip}"
    failed = any(case.outcome == "failed" for case in cases)
    yield f"{'not ok' if failed else 'ok'} {number} {run.name}"


def failures(run: Path, cases: list[Case]) -> Iterator[str]:
    """For the end of a long output, which may be all that a CI service shows."""
    for case in cases:
        if case.outcome == "failed":
            yield f"# failed: {run.name}: {case.name} ({case.reason})"
            yield from (f"#     {line.strip(' #')}" for line in case.log.splitlines()[-LAST_LINES:])


def main(results: Path, runs: list[Path]) -> int:
    junit = ElementTree.Element("testsuites")
    ktap = ["KTAP version 1", f"1..{len(runs)}"]
    totals: Counter[str] = Counter()
    failed: list[str] = []
    for number, run in enumerate(runs, 1):
        status, seconds = read(run / "status").split()
        cases = judge(run, int(status))
        junit.append(junit_suite(run.name, seconds, cases))
        ktap += ktap_suite(number, run, cases)
        failed += failures(run, cases)
        totals.update(case.outcome for case in cases)
    xml = ElementTree.tostring(junit, encoding="unicode")
    (results / "junit.xml").write_text(NOT_XML.sub("\ufffd", xml), encoding="utf-8")
    (results / "results.ktap").write_text("\n".join(ktap) + "\n", encoding="utf-8")
    print(*ktap, *failed, sep="\n")
    print(f"# results.ktap and junit.xml are in {results}")
    print(f"{totals['passed']} passed, {totals['failed']} failed, {totals['skipped']} skipped")
    return int(totals["failed"] > 0)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), [Path(run) for run in sys.argv[2:]]))
