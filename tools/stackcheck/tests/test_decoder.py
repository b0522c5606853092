# SPDX-License-Identifier: GPL-2.0
"""The branch decoders against objdump, over every opcode."""

import re
import struct
from collections.abc import Iterator

from support import ALL_TRIPLETS, TRIPLETS, TestCase, execute, output

SLOT = 16
LINE = re.compile(r"^ *([0-9a-f]*0):\t([0-9a-f ]+)\t(\S+)[ \t]*(.*)", re.MULTILINE)
PREFIXES = re.compile(
    r"^((rep\w*|bnd|notrack|lock|rex[.\w]*|[c-gs]s|data16|addr32|xacquire|xrelease)\s+)+"
)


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


def x86_64_space() -> Iterator[bytes]:
    """Both old opcode maps, with each extension of the opcode, and some of VEX and EVEX."""
    for start in "", "0f", "f2", "f3", "3e", "48", "f30f", "c5fd", "62e17d28":
        for opcode in range(256):
            for modrm in *range(0x05, 0x40, 8), *range(0xC0, 0x100, 8):
                yield bytes.fromhex(start) + bytes([opcode, modrm])


def arm64_space() -> Iterator[bytes]:
    for high in range(2048):
        for low in 0, 1, 0x1E, 0x1F0000, 0x1F03C0, 0x1F0BFF, 0x1F0822, 0x1FFFEE:
            yield struct.pack("<I", high << 21 | low)


def x86_64_kind(name: str) -> str:
    if re.fullmatch(r"l(jmp|call|ret)[wlq]?|u?iret[wq]?|xbegin|xabort|xend|sys(ret|exit).?", name):
        return "opaque"
    if name in ("syscall", "sysenter", "int"):
        return "syscall"
    return "call" if name == "call" else "jump" if re.match(r"j|loop|ret", name) else "plain"


def arm64_kind(name: str) -> str:
    if re.fullmatch(r"eret(a[ab])?|drps", name):
        return "opaque"
    if name == "svc":
        return "syscall"
    if re.fullmatch(r"bl|blr(a[ab]z?)?", name):
        return "call"
    return "jump" if re.fullmatch(r"b|bc?\..*|[ct]bn?z|(br|ret)(a[ab]z?)?", name) else "plain"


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


class Libraries(TestCase):
    """What stackcheck makes of the libraries' answers. They may know less than objdump."""

    def compare(self, arch: str, words: Iterator[bytes], filler: bytes, *flags: str) -> int:
        file = self.scratch() / "space"
        file.write_bytes(b"".join((word + filler * SLOT)[:SLOT] for word in words))
        ours = execute("test-decode", arch.replace("arm64", "aarch64"), file)[1].splitlines()
        listing = output(f"{ALL_TRIPLETS[arch]}-objdump", "-D", "-z", "-b", "binary", *flags, file)
        branches = 0
        for address, raw, first, rest in LINE.findall(listing):
            kind, length, always, indirect, target = ours[int(address, 16) // SLOT].split()
            where = f"{raw} {first} {rest}"
            text = PREFIXES.sub("", f"{first} {rest.partition('//')[0]}").strip()
            # objdump shows a prefix that has no effect, and WAIT, in ways of its own.
            if kind == "unknown" or not text or re.search(r"\(bad\)|^\.|\b9b ", f"{text} {raw}"):
                continue
            name = text.split()[0].partition(",")[0]
            self.assertEqual(2 * int(length), len(raw.replace(" ", "")), where)
            self.assertEqual(
                kind, arm64_kind(name) if arch == "arm64" else x86_64_kind(name), where
            )
            if kind not in ("jump", "call"):
                continue
            branches += 1
            shown = None if name.startswith("ret") else re.fullmatch(r"[^*]* 0x([0-9a-f]+)", text)
            self.assertEqual(shown and shown[1], target if indirect == "0" else None, where)
            sure = re.fullmatch(r"jmp|call|ret|bl?r?|b\.(al|nv)", name)
            self.assertEqual(always == "1", bool(sure), where)
        return branches

    def test_x86_64(self) -> None:
        flags = "-m", "i386:x86-64", "--insn-width=16"
        self.assertGreater(self.compare("x86_64", x86_64_space(), b"\x90", *flags), 2000)

    def test_arm64(self) -> None:
        nop = struct.pack("<I", 0xD503201F)
        self.assertGreater(self.compare("arm64", arm64_space(), nop, "-m", "aarch64"), 1000)
