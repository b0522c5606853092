# SPDX-License-Identifier: GPL-2.0
"""What binutils say of the guest's files. $CROSS names the binutils, and $SYSROOT the files."""

import os
import re
import subprocess
from bisect import bisect_right
from functools import cache, cached_property
from pathlib import Path

from .recording import Mapping

GUEST_WORK = "/lab/work/"


class Names:
    """Names each address for the last start at or before it."""

    def __init__(self, starts: dict[int, str]) -> None:
        self.names = starts
        self.starts = sorted(starts)

    def __getitem__(self, address: int) -> str:
        index = bisect_right(self.starts, address)
        return self.names[self.starts[index - 1]] if index else "the start of the file"


class Binary:
    def __init__(self, path: Path) -> None:
        self.path = path

    def find(self, pattern: str, tool: str, *options: str) -> list[tuple[str, ...]]:
        command = [os.environ["CROSS"] + tool, *options, str(self.path)]
        text = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
        return [match.groups() for match in re.finditer(pattern, text, re.MULTILINE)]

    @cached_property
    def bias(self) -> int:
        """What turns an offset in the file's code into the address that binutils show."""
        ((offset, address),) = self.find(r"^ +LOAD +(\S+) (\S+) .* R E ", "readelf", "-lW")
        return int(address, 16) - int(offset, 16)

    def symbols(self, kind: str) -> dict[int, str]:
        found = self.find(rf"^ *\d+: (\w+) +\w+ {kind} .* \d+ ([^@\s]+)", "readelf", "-sW")
        return {int(address, 16): name for address, name in found}

    @cached_property
    def functions(self) -> Names:
        """Debian strips its files, but .eh_frame still tells one function from the next."""
        frames = self.find(r" FDE .* pc=(\w+)\.\.", "readelf", "-wNf")
        unnamed = {int(start, 16): f"{int(start, 16):#x}" for (start,) in frames}
        return Names(unnamed | self.symbols("FUNC"))

    @cached_property
    def callees(self) -> dict[int, str]:
        """For each address, the function that the instruction before it names. Stubs are none."""
        code = self.find(r"^ *(\w+):\t(.*)", "objdump", "-d", "--no-show-raw-insn")
        return {
            int(address, 16): target[1]
            for (_, before), (address, _) in zip(code, code[1:], strict=False)
            if (target := re.search(r"<(\w+)[>+]", before))
        }


@cache
def binary(guest_path: str) -> Binary | None:
    if guest_path.startswith(GUEST_WORK):
        return Binary(Path(guest_path.removeprefix(GUEST_WORK)))
    path = Path(os.environ["SYSROOT"] + guest_path)
    return Binary(path) if guest_path.startswith("/") and path.is_file() else None


@cache
def locate(mappings: tuple[Mapping, ...], address: int) -> tuple[Binary, int] | None:
    """The file that is mapped at a process's address, and the address within that file."""
    for mapping in mappings:
        if mapping.start <= address < mapping.end:
            file = binary(mapping.path)
            return (file, address - mapping.start + mapping.offset + file.bias) if file else None
    return None
