# SPDX-License-Identifier: GPL-2.0
"""overlap OURS BHRB PROGRAM: our profile is as near to the exact one as the BHRB's is.

Each directory has PROGRAM.data and the plugin's counts of the same boot.
"""

import sys
from pathlib import Path

from .exact import Run, count_entries

# With fewer, the figures would show mostly noise.
LEAST_ENTRIES = 25000


def overlap(name: str, run: Run, entries: int) -> float:
    samples = run.thinned(entries)
    percent = run.overlap(samples)
    print(
        f"{name}: {percent:.1f}% from {count_entries(samples)} entries in {len(samples)} samples;"
        f" {len(run.exact)} blocks ran {sum(run.exact.values())} times"
    )
    return percent


def main(our_directory: str, bhrb_directory: str, program: str) -> None:
    ours, bhrb = Run(Path(our_directory), program), Run(Path(bhrb_directory), program)
    entries = min(ours.entries, bhrb.entries)
    worse = overlap("software", ours, entries) < overlap("the BHRB", bhrb, entries)
    sys.exit("that is too few entries to judge" if entries < LEAST_ENTRIES else worse)


if __name__ == "__main__":
    main(*sys.argv[1:])
