# SPDX-License-Identifier: GPL-2.0
"""Finding binaries and debug files, and refusing the wrong or the damaged."""

import json
import random
import shutil
from pathlib import Path

from support import BASES, TRIPLETS, Fixture, TestCase, check, execute, mapping

FIXTURES = [Fixture(arch) for arch in TRIPLETS]


def build_id(f: Fixture) -> str:
    return f.tool("readelf", "-n", f.dir / "program").split("Build ID: ")[1].split()[0]


def place(source: Path, destination: Path) -> None:
    destination.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(source, destination)


class Finding(TestCase):
    f = FIXTURES[0]
    sample = f.chain("in_leaf after_tail")

    def test_sysroots_and_odd_names(self) -> None:
        root, name = self.scratch() / "my root", '/größe (2)/a "b".bin'
        place(self.f.dir / "program", Path(f"{root}{name}"))
        text = mapping(name, BASES["program"])
        self.finds(check(text + self.sample), "unjudged", "No such file")
        roots = "--sysroot", self.f.dir, "--sysroot", root
        self.holds(check(text + self.sample, *roots))
        report = check(text + self.f.chain("in_leaf after_middle"), *roots)
        self.assertEqual(report["findings"][0]["where"], 'leaf+0x4 (a "b".bin)')

    def test_build_ids(self) -> None:
        path, right = self.f.dir / "program", build_id(self.f)
        self.holds(check(mapping(path, BASES["program"], build_id=right) + self.sample))
        other = mapping(path, BASES["program"], build_id="ab" * 20) + self.sample
        self.finds(check(other), "unjudged", f"its build ID is {right}")
        listed = f"{'':40} [vdso]\n{'ab' * 20} {path}\n{self.f.maps()}{self.sample}"
        self.finds(check(listed), "unjudged", "its build ID is")

    def test_perfs_cache_and_vdso(self) -> None:
        cache, right = self.scratch(), build_id(self.f)
        for path, name in ("/gone", "elf"), ("[vdso]", "vdso"):
            text = mapping(path, BASES["program"], build_id=right) + self.sample
            self.assertEqual(check(text, "--buildid-dir", cache)["status"], 2)
            place(self.f.dir / "program", cache / ".build-id" / right[:2] / right[2:] / name)
            self.holds(check(text, "--buildid-dir", cache))
        self.holds(check(text, "--vdso", self.f.dir / "program"))

    def test_debug_files(self) -> None:
        for f in FIXTURES:
            right = build_id(f)
            for where, drop in (
                (f"usr/lib/debug/.build-id/{right[:2]}/{right[2:]}.debug", ".none"),
                ("bin/.debug/p.dbg", ".none"),
                ("usr/lib/debug/bin/p.dbg", ".note.gnu.build-id"),
                ("bin/p.dbg", ".note.gnu.build-id"),
            ):
                root = self.scratch()
                debug, program = root / "p.dbg", root / "bin/p"
                program.parent.mkdir()
                f.tool("objcopy", "--only-keep-debug", f.dir / "program", debug)
                flags = "-S", "-R.eh_frame*", "-R", drop, f"--add-gnu-debuglink={debug}"
                f.tool("objcopy", *flags, f.dir / "program", program)
                text = mapping("/bin/p", BASES["program"]) + f.branches("call_pointer>leaf")
                place(f.dir / "library.so", root / where)
                self.finds(check(text, "--sysroot", root), "unjudged", "no symbol")
                place(debug, root / where)
                self.holds(check(text, "--sysroot", root))

    def test_missing_library_is_no_alarm(self) -> None:
        text = mapping(self.f.dir / "program", BASES["program"])
        text += mapping("/gone.so", BASES["library.so"]) + self.f.chain("in_other after_import")
        self.finds(check(text), "unjudged", "no file")


class OtherFile(TestCase):
    """The fixture's recording, judged with a file that is not the fixture."""

    stacks = "call_leaf>leaf jump>leaf_end return>after_leaf", "call_tail>tail tail_jump>leaf"
    chains = (
        "in_leaf after_leaf after_middle",
        "in_leaf after_tail",
        "in_other after_pointer",
        "in_other after_last",
        "imported after_import",
    )

    def profiles(self, f: Fixture) -> list[str]:
        return ["".join(map(f.branches, self.stacks)), "".join(map(f.chain, self.chains))]

    def names(self, text: str, why: str) -> None:
        status, out, _ = execute("stackcheck", "check", "--top=0", "-", text=text)
        self.assertEqual(status, 2, out)
        self.assertRegex(out, f"Not met: /.*program is the file that was recorded: .*{why}")
        self.assertIn(" 0  wrong", out)
        self.assertNotIn("wrong", [finding["class"] for finding in check(text)["findings"]])

    def shifted(self, f: Fixture, size: int) -> Path:
        source, program = self.scratch() / "program.S", self.scratch() / "program"
        fixture = (Path(__file__).parent / f"fixture-{f.arch}.S").read_text()
        source.write_text(fixture.replace("\t.text\n", f"\t.text\n\t.fill {size}\n"))
        f.tool("gcc", "-pie", "-nostdlib", "-o", program, source, f.dir / "library.so")
        return program

    def test_one_address_in_a_file_of_another_size(self) -> None:
        for f, other in FIXTURES, FIXTURES[::-1]:
            text = mapping(other.dir / "program", BASES["program"]).replace("0x10000", "0x90000")
            self.names(text + f.branches("jump>leaf_end"), "no segment like")

    def test_other_architecture(self) -> None:
        for f, other in FIXTURES, FIXTURES[::-1]:
            for samples in self.profiles(f):
                text = f.maps(other.dir / "program") + samples
                why = f"its architecture is {other.arch}, but {f.arch} was recorded"
                self.names(f"# arch : {f.arch}\n{text}", why)
                self.names(text, f"another build or architecture .it is for {other.arch}")
        self.refuses("architecture is riscv64", "check", "-", text="# arch : riscv64\n")

    def test_other_build(self) -> None:
        for f in FIXTURES:
            for size, why in (1024, "recorded addresses are no branch"), (1 << 17, "no segment"):
                for samples in self.profiles(f):
                    self.names(f.maps(self.shifted(f, size)) + samples, why)

    def test_however_few_samples_need_it(self) -> None:
        f = FIXTURES[0]
        text = f.maps() + mapping(f.dir / "program", BASES["program"], 8, "ab" * 20)
        text += f.chain("in_leaf after_tail") * 99 + f.chain("in_leaf after_tail", pid=8)
        self.names(text, "its build ID is")

    def test_matching_build_id_ends_the_doubt(self) -> None:
        for f in FIXTURES:
            text = mapping(f.dir / "program", BASES["program"], build_id=build_id(f))
            text += f.branches("leaf>leaf leaf_end>leaf in_other>leaf after_leaf>leaf")
            self.finds(check(text), "wrong", "not a branch")


class Damage(TestCase):
    def test_clear_errors(self) -> None:
        for f in FIXTURES:
            whole, file = (f.dir / "program").read_bytes(), self.scratch() / "program"
            for content, why in (
                (b"", "not an ELF file"),
                (b"#!/bin/sh\n", "not an ELF file"),
                (whole[:100], "damaged ELF file"),
                (whole[:-1], "damaged ELF file"),
                (whole[:18] + b"\x3e\x3e" + whole[20:], "not for s390x, ppc64le"),
            ):
                file.write_bytes(content)
                self.finds(check(f.maps(file) + f.chain("in_leaf after_tail")), "unjudged", why)
                self.refuses(why, "entry", file, "leaf")

    def test_random_damage_is_survived(self) -> None:
        for f in FIXTURES:
            whole, rng = (f.dir / "program").read_bytes(), random.Random(1)
            used = [at for at in range(len(whole)) if any(whole[max(at - 7, 0) : at + 8])]
            text, root = "", self.scratch()
            for number in range(400):
                content = bytearray(whole)
                for at in rng.sample(used, 12):
                    content[at] = rng.choice([0, 0x7F, 0xFF, rng.randrange(256)])
                (root / str(number)).write_bytes(content)
                text += f.maps(root / str(number)) + f.chain("imported after_import after_tail")
                text += f.chain("in_middle after_leaf after_switcher")
                text += f.branches("call_pointer>leaf jump>leaf_end return>after_leaf")
            report = check(text, "--top=1000", "--examples=1000")
            self.assertEqual(report["samples"]["read"], 1200)
            self.assertTrue(any("damaged" in finding["why"] for finding in report["findings"]))


class Entry(TestCase):
    def test_entries(self) -> None:
        for f in FIXTURES:
            for name in "middle", "leaf":
                start = f.address(name) - BASES["program"]
                local = start + (8 if (f.arch, name) == ("ppc64le", "middle") else 0)
                found = json.loads(
                    execute("stackcheck", "entry", "--json", f.dir / "program", name)[1]
                )
                self.assertEqual(found["global_entry"], hex(start))
                self.assertEqual(found["local_entry"], hex(local))

    def test_uprobe_offset_is_in_the_file(self) -> None:
        for f in FIXTURES:
            label = "middle_local" if f.arch == "ppc64le" else "middle"
            listing = f.tool("objdump", "-dF", f.dir / "fixed")
            offset = listing.split(f" <{label}> (File Offset: ")[1].split(")")[0]
            out = execute("stackcheck", "entry", f.dir / "fixed", "middle")[1]
            self.assertIn(f"uprobe offset  {offset}\n", out)
            self.assertNotIn(f"entry    {offset}", out)

    def test_unknown_function(self) -> None:
        program = FIXTURES[0].dir / "program"
        self.refuses("defines no function 'imported'", "entry", program, "imported")
