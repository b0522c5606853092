# SPDX-License-Identifier: GPL-2.0
"""tally samples|stacks|entries PROGRAM RECORDING: prints how many a program's processes got."""

import sys
from pathlib import Path

from .binaries import GUEST_WORK
from .recording import Recording


def main(what: str, program: str, path: str) -> None:
    depths = [
        len(sample.branches)
        for sample in Recording(Path(path))
        if any(mapping.path == GUEST_WORK + program for mapping in sample.mappings)
    ]
    print({"samples": len(depths), "stacks": sum(map(bool, depths)), "entries": sum(depths)}[what])


if __name__ == "__main__":
    main(*sys.argv[1:])
