# SPDX-License-Identifier: GPL-2.0
"""mappings.py LIBRARY SHAPE COUNT: a true profile with COUNT mappings, and a sample for each."""

import random
import re
import subprocess
import sys
from collections.abc import Iterator

BASE, HEAP, PAGE = 0x3FF80000000, 0x10000000000, 0x1000


def mapping(pid: int, start: int, size: int, path: str) -> str:
    return f"{pid} PERF_RECORD_MMAP2 {pid}/{pid}: [{start:#x}({size:#x}) @ 0 0:0 0 0]: r-xp {path}"


def frames(library: str) -> str:
    """A call through the PLT, as offsets: both make stackcheck search the process's files."""
    command = ["s390x-linux-gnu-objdump", "-d", "-j.text", "--no-show-raw-insn", library]
    listing = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    entries = {name: at for at, name in re.findall(r"^(\w+) <(\w+)(?:@@\w+)?>:", listing, re.M)}
    calls = re.findall(r"^ +(\w+):\tbrasl\t%r14,\w+ <(\w+)@plt>", listing, re.M)
    call, name = next((at, name) for at, name in calls if name in entries)
    return "".join(
        f"\t{ip:16x} ({library})\n" for ip in (int(entries[name], 16), int(call, 16) + 6)
    )


def steps(shape: str, count: int) -> Iterator[tuple[int, str]]:
    """Yields a process, and the records that come before its next sample."""
    rng = random.Random(1)
    slots = list(range(count))
    if shape == "descending":
        slots.reverse()
    elif shape != "ascending":
        rng.shuffle(slots)
    for number, slot in enumerate(slots):
        start, child = HEAP + 2 * PAGE * slot, 4096 * (number + 1) + 7
        fork = f"7 PERF_RECORD_FORK({child}:{child}):(7:7)\n"
        if shape == "overlapping":
            yield 7, mapping(7, start, PAGE * rng.randrange(1, 9), "/memfd:code")
        elif shape == "files":
            yield 7, mapping(7, start, PAGE, f"/gone/{slot}.so")
        elif shape == "forks":
            # Each child lives on, and maps over all that it has inherited but the library.
            cover = mapping(child, HEAP, 2 * PAGE * count, "//anon")
            yield child, f"{mapping(7, start, PAGE, '//anon')}\n{fork}{cover}"
        else:
            yield 7, mapping(7, start, PAGE, "//anon")


def main(library: str, shape: str, count: int) -> None:
    chain = frames(library)
    print(mapping(7, BASE, 0x1000000, library))
    for pid, records in steps(shape, count):
        print(f"{records}\n{pid} U cpu-clock:u: \n{chain}")


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], int(sys.argv[3]))
