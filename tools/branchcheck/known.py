# SPDX-License-Identifier: GPL-2.0
"""known DIRECTORY PROGRAM FUNCTION CALLS: the plugin counted that many calls of the function."""

import sys
from pathlib import Path

from .binaries import locate
from .exact import Run


def main(directory: str, program: str, function: str, calls: str) -> None:
    run = Run(Path(directory), program)
    for address, count in run.exact.items():
        file, offset = locate(run.mappings, address) or (None, 0)
        if file and file.path.name == program and file.functions[offset] == function:
            print(f"the first block of {function} ran {count} times")
            sys.exit(count != int(calls))
    sys.exit(f"{function} never ran")


if __name__ == "__main__":
    main(*sys.argv[1:])
