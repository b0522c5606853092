# SPDX-License-Identifier: GPL-2.0
"""walk.py LIBRARY SAMPLES: branch stacks of random walks through an s390x library, by objdump."""

import random
import re
import subprocess
import sys

BASE = 0x3FF80000000
LINE = re.compile(r"^ +([0-9a-f]+):\t(\S+)\t?(?:.*?([0-9a-f]+) <)?(.*)", re.MULTILINE)
Instruction = tuple[int, str, str, str]


def walk(code: list[Instruction], index: dict[int, int], rng: random.Random) -> list[str]:
    """Stops early where it cannot know what comes next."""
    at = rng.randrange(len(code))
    calls: list[int] = []
    entries: list[str] = []
    while len(entries) < 16 and at < len(code) - 1:
        address, name, target, operands = code[at]
        at += 1
        if name == "br" and operands == "%r14" and calls:
            at, kind = calls.pop(), "RET"
        elif re.fullmatch(r"brasl|j.*|brct.*|cl?g?[ri]j.*", name) and int(target, 16) in index:
            kind = {"brasl": "CALL", "j": "UNCOND", "jg": "UNCOND"}.get(name, "COND")
            if kind == "COND" and (rng.random() < 0.5 or "nop" in name):
                continue
            calls += [at] * (kind == "CALL")
            at = index[int(target, 16)]
        elif re.match(r"[bj.]|ex", name):
            break
        else:
            continue
        entries.insert(0, f" {BASE + address:#x}/{BASE + code[at][0]:#x}/-/-/-/0/{kind}/- ")
    return entries


def main(library: str, samples: int) -> None:
    command = ["s390x-linux-gnu-objdump", "-d", "-j.text", "--no-show-raw-insn", library]
    listing = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    code = [(int(at, 16), name, to, rest) for at, name, to, rest in LINE.findall(listing)]
    index = {insn[0]: number for number, insn in enumerate(code)}
    rng = random.Random(1)
    print(f"7 PERF_RECORD_MMAP2 7/7: [{BASE:#x}(0x1000000) @ 0 00:00 0 0]: r-xp {library}")
    while samples:
        entries = walk(code, index, rng)
        if len(entries) == 16:
            ip = entries[0].split("/")[1][2:]
            print(f"      7 U     cpu-clock:u:  {ip:>16}{''.join(entries)}")
            samples -= 1


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
