# SPDX-License-Identifier: GPL-2.0
"""damage.py RECORDING JUDGE...: damages each stack that was ruled whole, and has it judged again.

JUDGE... is a command that takes a directory and leaves "rulings" in it. Fails unless every stack
that the witness's copy had proven lands in the right column. Prints what the code alone misses.
"""

import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

HEADER = re.compile(r"^(?= *-?\d+ +\[\d+\] +\d+\.\d+:)", re.MULTILINE)
TIME = re.compile(r"(\d+)\.(\d{9}):")
EXPECTED = {"cut": "short", "dropped": "wrong", "doubled": "wrong", "invented": "wrong"}
Sample = tuple[str, int]


def read_rulings(directory: Path) -> dict[Sample, list[str]]:
    lines = (directory / "rulings").read_text(encoding="utf-8").splitlines()
    rows = (line.split("\t") for line in lines if not line.startswith(" "))
    return {(fields[0], int(fields[2])): fields for fields in rows}


def damage(text: str, kind: str, chance: random.Random) -> str | None:
    """Changes one user frame, neither the first nor the root, so that the stack differs."""
    lines = [line for line in text.splitlines() if line.strip()]
    lines = lines[:1] + [line for line in lines[1:] if line[0].isspace()]
    first = max((i for i, line in enumerate(lines) if "[kernel.kallsyms]" in line), default=0) + 1
    if len(lines) - first < 4:
        return None
    i = chance.randrange(first + 2, len(lines) - 1)
    if kind == "cut":
        del lines[i + 1 :]
    elif kind == "dropped":
        del lines[i]
    else:
        lines.insert(i, lines[i if kind == "doubled" else chance.randrange(first + 1, i)])
    return "\n".join(lines) + "\n"


def write_damaged(source: Path, copy: Path, whole: set[Sample]) -> dict[Sample, str]:
    chance = random.Random(1)
    kinds = {}
    for path in source.iterdir():
        if path.suffix != ".txt" and path.name != "rulings":
            (copy / path.name).symlink_to(path)
    for profiler in "perf", "bpftrace":
        texts = HEADER.split((source / f"{profiler}.txt").read_text(encoding="utf-8"))
        for i, text in enumerate(texts):
            time = TIME.search(text)
            sample = profiler, int("".join(time.groups())) if time else 0
            kind = chance.choice(list(EXPECTED))
            if sample in whole and (damaged := damage(text, kind, chance)):
                texts[i], kinds[sample] = damaged, kind
        (copy / f"{profiler}.txt").write_text("".join(texts), encoding="utf-8")
    return kinds


def main() -> int:
    source = Path(sys.argv[1]).resolve()
    before = {key: fields[4] for key, fields in read_rulings(source).items() if "whole" in fields}
    with tempfile.TemporaryDirectory() as directory:
        kinds = write_damaged(source, Path(directory), set(before))
        subprocess.run([*sys.argv[2:], directory], check=True)
        after = read_rulings(Path(directory))
    failed = False
    for evidence in "by the copy", "by the code":
        for kind, expected in EXPECTED.items():
            columns = Counter(
                after[sample][3]
                for sample, its_kind in kinds.items()
                if its_kind == kind and before[sample] == evidence
            )
            print(f"whole {evidence}, then {kind}:", dict(columns.most_common()))
            failed |= evidence == "by the copy" and set(columns) != {expected}
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
