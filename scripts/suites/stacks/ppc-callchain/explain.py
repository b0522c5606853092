# SPDX-License-Identifier: GPL-2.0
"""explain.py REPORT KEY: print stackcheck's figures, and fail unless each stack that is short or
wrong has a cause that docs/ppc64le-callchains.md lists. At least 20 must be of the kind KEY."""

import json
import re
import sys
from collections import Counter
from pathlib import Path

IN_EXIT = "wrong in _exit(), which has no frame and never returns"
TORN = "wrong while rt_sigreturn() has restored the address but not the link register"
AT_TRAMPOLINE = "short at the trampoline while the kernel replaces the registers"

# The most samples in a run. The floor on exact stacks limits those at the trampoline.
CAPS = {IN_EXIT: 2, TORN: 3}

# Only a handler, or a function that one has tail-called, truly returns to the trampoline.
HANDLERS = re.compile(r"\s*(\w+_handler|leaf|call_gettimeofday)\+")


def cause(kind: str, where: str, why: str, example: str) -> str | None:
    lines = example.splitlines()
    if len(lines) < 3:
        return None
    registers, innermost = lines[0], lines[2]
    if kind == "short":
        # The kernel's chain is the sampled address alone, and that is in the vDSO.
        alone = len(lines) > 3 and lines[3].split()[0] == "-" and "[vdso]" in where
        return AT_TRAMPOLINE if alone and why == "the chain stops at a signal frame" else None
    if innermost.split()[0].startswith("_exit+"):
        return IN_EXIT
    if "link register __kernel_sigtramp_rt64+0x0 " in registers and not HANDLERS.match(innermost):
        return TORN
    return None


def main(path: str, key: str) -> int:
    report = json.loads(Path(path).read_text(encoding="utf-8"))
    samples, stacks = report["samples"], report["stacks"]
    print(
        f"of {samples['taken']} samples, {stacks['exact_percent']:.1f}% are exact, "
        f"{stacks['short']} short, {stacks['wrong']} wrong and {samples['unjudged']} unjudged"
    )
    faults = [f"not met: {each['criterion']}" for each in report["criteria"] if not each["met"]]
    causes: Counter[str] = Counter()
    for finding in report["findings"]:
        if finding["class"] not in ("short", "wrong"):
            continue
        facts = [finding[name] for name in ("class", "where", "why", "example")]
        if found := cause(*facts):
            causes[found] += finding["count"]
        elif len(faults) < 5:
            faults.append("{} at {}: {}\n{}".format(*facts))
    for found, count in causes.items():
        print(f"{count} {found}")
        if count > CAPS.get(found, count):
            faults.append(f"more than {CAPS[found]} are {found}")
    if unexplained := stacks["short"] + stacks["wrong"] - causes.total():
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
