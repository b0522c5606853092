# SPDX-License-Identifier: GPL-2.0
"""Check that each return address in a kernel chain follows a call that leads to its callee.

Usage: judge.py DISASSEMBLY CHAINS FUNCTION PERCENT

CHAINS has the entries that "perf script -D" prints. Enough chains must run through FUNCTION, and
at most PERCENT may be wrong. A chain is short if it ends in a function that something calls.
"""

import re
import sys
from bisect import bisect
from collections import Counter, defaultdict
from pathlib import Path

LEAST_CHAINS = 50
MOST_SHORT_PERCENT = 0.5
# Each of these passes its call on to the same method of a parent, which may be itself.
RECURSIVE = re.compile(r"irq_chip_\w+_parent")
DETOUR_CALLS = ("optimized_callback", "emulate_step")
SYMBOL = re.compile(r"(c\w{15}) <(.*)>:")
BRANCH = re.compile(r"(c\w{15}):\t(b\S*)(?:.*?(c\w{15}) <)?")
CONTEXT_KERNEL = 2**64 - 128


class Kernel:
    def __init__(self, disassembly: str) -> None:
        symbols = sorted((int(addr, 16), name) for addr, name in SYMBOL.findall(disassembly))
        self.starts = [addr for addr, _ in symbols]
        self.names: list[str] = [name for _, name in symbols]
        self.calls: dict[int, str | None] = {}
        self.jumps: dict[str, set[str]] = defaultdict(set)
        # The radix MMU's call is patched in at boot.
        self.jumps["do_hash_fault"].add("do_page_fault")
        # So is the jump to this variant, which may end in a tail call.
        self.jumps["__copy_tofrom_user"].add("__copy_tofrom_user_power7")
        for at, mnemonic, to in BRANCH.findall(disassembly):
            source = self.function(int(at, 16))
            target = self.function(int(to, 16)) if to else None
            if mnemonic in ("bl", "bctrl", "blrl"):
                self.calls[int(at, 16) + 4] = target
            elif target:
                self.jumps[source].add(target)

    def function(self, addr: int) -> str:
        return self.names[bisect(self.starts, addr) - 1]

    def leads_to(self, target: str, callee: str, tail_calls: int = 4) -> bool:
        # The jump to a variant for POWER7 and later is patched in at boot.
        if callee in (target, f"{target}_power7", f"{target}_base"):
            return True
        others = self.jumps[target] - {target} if tail_calls else set()
        return any(self.leads_to(other, callee, tail_calls - 1) for other in others)

    def returns_to(self, callee: str, addr: int) -> bool:
        if addr not in self.calls:
            # A kprobe's detour is written at run time.
            return self.function(addr) == "optinsn_slot" and callee in DETOUR_CALLS
        target = self.calls[addr]
        if target:
            return self.leads_to(target, callee)
        return callee != self.function(addr - 1) or bool(RECURSIVE.fullmatch(callee))

    def fault_in(self, chain: list[int]) -> str | None:
        """A marker is followed by an address that was interrupted, and not by a caller."""
        callee = None
        for addr in chain:
            if addr == CONTEXT_KERNEL:
                callee = None
            elif callee is None:
                callee = self.function(addr)
            elif self.returns_to(callee, addr):
                callee = self.function(addr - 1)
            else:
                return f"{callee} is not called from {self.function(addr)}"
        return None


def read_chains(path: Path) -> list[list[int]]:
    chains: list[list[int]] = []
    for line in path.read_text(encoding="utf-8").splitlines():
        _, index, addr = line.split()
        if index == "0:":
            chains.append([])
        chains[-1].append(int(addr, 16))
    return chains


def main(disassembly: str, recording: str, function: str, percent: str) -> int:
    kernel = Kernel(Path(disassembly).read_text(encoding="utf-8"))
    chains = read_chains(Path(recording))
    through = sum(function in map(kernel.function, chain) for chain in chains)
    faults = Counter(filter(None, map(kernel.fault_in, chains)))
    called = set(kernel.calls.values())
    ends = (kernel.function(chain[-1]) for chain in chains)
    short = Counter(f"a chain ends in {name}" for name in ends if name in called)
    print(f"{len(chains)} chains, {through} through {function},", end=" ")
    print(f"{short.total()} short, {faults.total()} wrong")
    for fault, count in (faults + short).most_common(10):
        print(f"{count}: {fault}")
    return int(
        through < LEAST_CHAINS
        or 100 * faults.total() > float(percent) * len(chains)
        or 100 * short.total() > MOST_SHORT_PERCENT * len(chains)
    )


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
