# SPDX-License-Identifier: GPL-2.0
"""The branch decoders against objdump, over every opcode."""

import re
import struct
from collections.abc import Iterator

from support import TRIPLETS, TestCase, execute, output

SLOT = 16
LINE = re.compile(r"^ *([0-9a-f]*0):\t([0-9a-f ]+)\t(\S+)[ \t]*(.*)", re.MULTILINE)


def s390x_space() -> Iterator[bytes]:
    """An opcode goes on in the second byte or in the sixth."""
    for first in range(256):
        for second in range(256):
            yield bytes([first, second, 0, 0x12, 0, 0])
    for first in range(0xE0, 0xF0):
        for last in range(256):
            for second, fifth in (0x18, 0x80), (0x10, 0), (0, 0), (0xF0, 0):
                yield bytes([first, second, 0xFF, 0xF0, fifth, last])


def ppc64le_space() -> Iterator[bytes]:
    for primary in range(64):
        fields = [0, 0x0221800] + [bo << 21 for bo in (4, 12, 16, 20) if primary in (16, 19)]
        for middle in fields:
            for low in range(2048 if primary in (4, 16, 17, 19, 31, 59, 60, 63) else 64):
                yield struct.pack("<I", primary << 26 | middle | low)
    for prefix in 0x04000000, 0x04100000, 0x05000000, 0x06000000, 0x06100000, 0x07000000:
        for primary in range(64):
            yield struct.pack("<II", prefix, primary << 26)


def s390x_kind(name: str, operands: str) -> str:
    if re.fullmatch(r"ex(rl)?|lpsw(ey?)?|pc|pr|pti?|rp|bakr|bs[ag]|trap[24]|tabort", name):
        return "opaque"
    if name == "svc":
        return "syscall"
    through_register = re.fullmatch(r"b(?!r[ax]|rc).*r|bassm|bsm", name)
    no_mask = re.fullmatch(r"(bic\s0,.*|cl?g?[ri][jb]\s[^,]*,[^,]*,[01],.*)", f"{name} {operands}")
    if (through_register and operands.endswith("%r0")) or no_mask or "nop" in name:
        return "plain"
    if re.fullmatch(r"ba[ls]r?|bassm|brasl?", name):
        return "call"
    return "jump" if re.fullmatch(r"j.*|b(?!p).*|cl?g?[ri][jb].*", name) else "plain"


def ppc64le_kind(name: str, _: str) -> str:
    name = name.rstrip("+-")
    if name in ("rfid", "hrfid", "urfid", "rfscv", "rfebb"):
        return "opaque"
    if name in ("sc", "scv"):
        return "syscall"
    if not name.startswith("b") or re.match(r"bcd|bperm|br[dhw]$", name):
        return "plain"
    if name.endswith("a"):
        return "opaque"
    return "call" if name.endswith("l") else "jump"


class Decoder(TestCase):
    def compare(self, arch: str, words: list[bytes], filler: bytes, *flags: str) -> int:
        file = self.scratch() / "space"
        file.write_bytes(b"".join((word + filler * 8)[:SLOT] for word in words))
        ours = execute("test-decode", arch, file)[1].splitlines()
        listing = output(
            f"{TRIPLETS[arch]}-objdump", "-D", "-z", "--insn-width=8", "-b", "binary", *flags, file
        )
        classify = s390x_kind if arch == "s390x" else ppc64le_kind
        branches = 0
        for address, raw, name, operands in LINE.findall(listing):
            if name.startswith("."):
                continue
            kind, length, always, indirect, target = ours[int(address, 16) // SLOT].split()
            where = f"{raw} {name} {operands}"
            self.assertEqual(int(length), len(raw.split()), where)
            self.assertEqual(kind, classify(name, operands), where)
            if kind not in ("jump", "call"):
                continue
            branches += 1
            shown = re.search(r"0x([0-9a-f]+)$", operands)
            self.assertEqual(shown and shown[1], target if indirect == "0" else None, where)
            if re.fullmatch(r"b|br|bi|j|jg|bl|blrl?|bctrl?|btarl?", name) and arch == "ppc64le":
                self.assertEqual(always, "1", where)
            if arch == "s390x" and kind == "jump":
                sure = re.fullmatch(r"(b|br|bi|j|jg|bsm) .*|c.*,1[45],.*", f"{name} {operands}")
                self.assertEqual(always == "1", bool(sure), where)
        return branches

    def test_s390x(self) -> None:
        words = list(s390x_space())
        self.assertGreater(self.compare("s390x", words, b"\x07\x07", "-m", "s390:64-bit"), 2000)

    def test_ppc64le(self) -> None:
        flags = "-m", "powerpc:common64", "-EL", "-M", "power10"
        self.assertGreater(self.compare("ppc64le", list(ppc64le_space()), b"\0\0\0`", *flags), 2000)
