# SPDX-License-Identifier: GPL-2.0
"""Check that each return address in a kernel chain follows a call that leads to its callee.

Usage: judge.py DISASSEMBLY CHAINS FUNCTION PERCENT

CHAINS is from "perf script -F ip". Enough chains must run through FUNCTION, and at most PERCENT
may be wrong.
"""

import re
import sys
from bisect import bisect
from collections import Counter, defaultdict
from pathlib import Path

LEAST_CHAINS = 50
SYMBOL = re.compile(r"(c\w{15}) <(.*)>:")
BRANCH = re.compile(r"(c\w{15}):\t(b\S*)(?:.*?(c\w{15}) <)?")
ENTRY_CODE = re.compile(r"_common|interrupt_return")


class Kernel:
    def __init__(self, disassembly: str) -> None:
        symbols = sorted((int(addr, 16), name) for addr, name in SYMBOL.findall(disassembly))
        self.starts = [addr for addr, _ in symbols]
        self.names = [name for _, name in symbols]
        self.calls: dict[int, str | None] = {}
        self.jumps: dict[str, set[str]] = defaultdict(set)
        # The call to this one is patched in at boot.
        self.handlers = {"do_page_fault"}
        for at, mnemonic, to in BRANCH.findall(disassembly):
            source = self.function(int(at, 16))
            target = self.function(int(to, 16)) if to else None
            if mnemonic in ("bl", "bctrl", "blrl"):
                self.calls[int(at, 16) + 4] = target
                if target and ENTRY_CODE.search(source):
                    self.handlers.add(target)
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
            return False
        target = self.calls[addr]
        return self.leads_to(target, callee) if target else callee != self.function(addr - 1)

    def ends_interrupt(self, callee: str) -> bool:
        """The chain goes on from there with the interrupted address, and not with a caller."""
        return bool(ENTRY_CODE.search(callee)) or any(
            self.leads_to(handler, callee, 1) for handler in self.handlers
        )

    def fault_in(self, chain: list[int]) -> str | None:
        callee = self.function(chain[0])
        for addr in chain[1:]:
            if self.returns_to(callee, addr):
                callee = self.function(addr - 1)
            elif self.ends_interrupt(callee):
                callee = self.function(addr)
            else:
                return f"{callee} is not called from {self.function(addr)}"
        return None


def main(disassembly: str, recording: str, function: str, percent: str) -> int:
    kernel = Kernel(Path(disassembly).read_text(encoding="utf-8"))
    samples = Path(recording).read_text(encoding="utf-8").split("\n\n")
    chains = [[int(word, 16) for word in sample.split()] for sample in samples if sample.strip()]
    through = sum(function in map(kernel.function, chain) for chain in chains)
    faults = Counter(filter(None, map(kernel.fault_in, chains)))
    print(f"{len(chains)} chains, {through} through {function}, {faults.total()} wrong")
    for fault, count in faults.most_common(10):
        print(f"{count}: {fault}")
    return int(through < LEAST_CHAINS or 100 * faults.total() > float(percent) * len(chains))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
