# SPDX-License-Identifier: GPL-2.0
"""age.py FILE: turn a perf.data's chains into those of a kernel that leaves the stale entry in.

Such a kernel has one marker, and the link register after the address. The recording must have that
register, and no other. A chain that starts with the link register's value stays as it is."""

import struct
import sys
from pathlib import Path

CONTEXT_USER = 2**64 - 512
RECORD_SAMPLE = 9
DATA_SECTION = 40


def main(path: Path) -> None:
    data = bytearray(path.read_bytes())
    at, size = struct.unpack_from("<QQ", data, DATA_SECTION)
    end, aged = at + size, 0
    while at < end:
        kind, _, size = struct.unpack_from("<IHH", data, at)
        words = struct.unpack_from(f"<{size // 8}Q", data, at)
        if kind == RECORD_SAMPLE and CONTEXT_USER in words:
            first = words.index(CONTEXT_USER)
            address, caller = words[first + 2 : first + 4]
            if caller != words[-1]:
                struct.pack_into("<QQ", data, at + 8 * (first + 1), address, words[-1])
                aged += 1
        at += size
    if aged < 20:
        sys.exit(f"only {aged} samples have a stale link register")
    path.write_bytes(data)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
