# SPDX-License-Identifier: GPL-2.0
"""explain.py REPORT KEY: print stackcheck's figures. Fail if any stack is wrong, or is short for a
cause that docs/ppc64le-callchains.md does not list. At least 20 must be of the kind KEY."""

import json
import sys
from pathlib import Path

MAX_TORN = 3


def at_trampoline(where: str, why: str, example: str) -> bool:
    """Is the chain the trampoline alone, as while the kernel replaces the registers?"""
    lines = example.splitlines()
    alone = len(lines) > 3 and lines[3].split()[0] == "-" and "[vdso]" in where
    return alone and why == "the chain stops at a signal frame"


def is_torn(example: str) -> bool:
    """Has rt_sigreturn() restored the address, and not yet the link register?"""
    lines = example.splitlines()
    alone = len(lines) > 3 and lines[3].split()[0] == "-"
    return alone and "link register __kernel_sigtramp_rt64+0x0 " in lines[0]


def main(path: str, key: str) -> int:
    report = json.loads(Path(path).read_text(encoding="utf-8"))
    samples, stacks = report["samples"], report["stacks"]
    print(
        f"of {samples['taken']} samples, {stacks['exact_percent']:.1f}% are exact, "
        f"{stacks['short']} short, {stacks['wrong']} wrong and {samples['unjudged']} unjudged"
    )
    faults = [f"not met: {each['criterion']}" for each in report["criteria"] if not each["met"]]
    explained = torn = 0
    for finding in report["findings"]:
        kind, *facts = (finding[name] for name in ("class", "where", "why", "example"))
        if kind == "short" and at_trampoline(*facts):
            explained += finding["count"]
        elif kind == "short" and is_torn(finding["example"]):
            torn += finding["count"]
        elif kind in ("short", "wrong") and len(faults) < 5:
            faults.append("{} at {}: {}\n{}".format(kind, *facts))
    if torn:
        print(f"{torn} were taken while rt_sigreturn() restored the registers")
    if unexplained := stacks["short"] + stacks["wrong"] - explained - min(torn, MAX_TORN):
        faults.append(f"{unexplained} short or wrong stacks have no known cause")
    if samples["ending_in_zero"]:
        faults.append("a chain ends with a zero")
    if stacks[key] < 20:
        faults.append(f"only {stacks[key]} samples count as {key}")
    for fault in faults:
        print(fault)
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
