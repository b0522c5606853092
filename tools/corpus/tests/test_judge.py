# SPDX-License-Identifier: GPL-2.0
"""Made-up recordings of fixture.S. The environment names the judge and the built fixture."""

import os
import shutil
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

JUDGE, FIXTURE = os.environ["CORPUS_JUDGE"], Path(os.environ["CORPUS_FIXTURE"]).resolve()
NAMES = subprocess.check_output(["nm", FIXTURE], text=True).splitlines()
SYMBOLS = {name: int(value, 16) for value, _, name in map(str.split, NAMES)}
# By the ELF header's byte order: that order, and the numbers of the stack and link registers
ORDER, SP, LINK = {2: (">", 15, 14), 1: ("<", 1, 32)}[FIXTURE.read_bytes()[5]]
TICK, MAP, EXEC, EXIT, LOST = 0, 1, 3, 4, 5
PID, CGROUP, SECOND, BASE, JIT = 70, 9, 10**9, 0x3000000, 0x7000000
JIT_NAMES = ["int K.known_a_b_c(int)", "LazyCompile:*known_a_b k.js:1", "void K.known_a()"]
JIT_NAMES += ["void K.known_a_out()", "library", "Interpreter", "call_stub"]


def at(*names):
    return [BASE + SYMBOLS[f"in_{name}"] for name in names]


C, B, A, OUT, LIBRARY, INTERPRETER, STUB = (JIT + 0x100 * i + 8 for i in range(len(JIT_NAMES)))
NATIVE = at("leaf", "inner", "dispatch", "outer", "_start")
GO = at("go_leaf", "go_work", "go_main", "go_goexit")
BELOW_JIT = [STUB, *at("dispatch", "outer", "_start")]
(STRANGER,) = at("stranger")


def record(kind, time, words=(0, 0, 0), payload=b""):
    payload += bytes(-len(payload) % 8)
    return struct.pack(f"{ORDER}8Q", 64 + len(payload), kind, time, PID, PID, *words) + payload


def tick(true, copied=True, time=2 * SECOND, sent=True):
    """The first function has no frame, and each of the others has one."""
    size = SYMBOLS["frame_size"]
    stack = bytearray(size * (len(true) + 1) if copied else 0)
    for i, address in enumerate(true[2:] if copied else []):
        slot = i * size if true is GO else (i + 1) * size + SYMBOLS["return_slot"]
        struct.pack_into(f"{ORDER}Q", stack, slot, address)
    registers = [0] * 33
    registers[SP], registers[LINK] = 0x9000000, true[1]
    payload = struct.pack(f"{ORDER}35Q", true[0], *registers, sent) + stack * sent
    return record(TICK, time, (0, CGROUP, len(stack)), payload)


def printed(stack, line="\t{:x}", time="2.000000100"):
    return f"{PID} [000] {time}:\n" + "".join(line.format(ip) + "\n" for ip in stack)


def judge(records, perf="", bpftrace="", options=()):
    early = printed([], time="0.500000000")
    files = {"perf.txt": early + perf, "bpftrace.txt": early + bpftrace, "window": "1.0\n9.0\n"}
    files[f"perf-{PID}.map"] = "".join(
        f"{JIT + 0x100 * i:x} 100 {name}\n" for i, name in enumerate(JIT_NAMES)
    )
    mapping = record(MAP, 1, (BASE, 0x100000, 0), b"\0" + bytes(FIXTURE) + b"\0")
    with tempfile.TemporaryDirectory() as directory:
        for name, text in files.items():
            Path(directory, name).write_text(text, encoding="utf-8")
        shutil.copy(FIXTURE, Path(directory, "vdso.so"))
        return subprocess.run(
            [JUDGE, *options, ""],
            input=records + mapping,
            cwd=directory,
            capture_output=True,
            check=False,
        )


class Case(unittest.TestCase):
    def rulings(self, *recording, **texts):
        result = judge(*recording, **texts)
        self.assertEqual((result.returncode, result.stderr), (0, b""))
        return [line.split("\t") for line in result.stdout.decode().splitlines()]

    def expect(self, column, true, stack, copied=True, why=None):
        with self.subTest(stack=[hex(ip) for ip in stack], copied=copied):
            (ruling,) = self.rulings(tick(true, copied), printed(stack))
            self.assertEqual(ruling[3], column, ruling)
            if why:
                self.assertEqual(ruling[4], why)


class Stacks(Case):
    def test_true(self):
        for true in NATIVE, GO:
            self.expect("whole", true, true, why="by the copy")
            self.expect("whole", true, true, copied=False, why="by the code")

    def test_only_a_stock_kernel_may_end_with_a_zero(self):
        self.expect("wrong", NATIVE, [*NATIVE, 0])
        for stack, column in (NATIVE, "whole"), (NATIVE[:2], "short"):
            (ruling,) = self.rulings(tick(NATIVE), printed([*stack, 0]), options=["--stock"])
            self.assertEqual(ruling[3], column)

    def test_cut(self):
        for true in NATIVE, GO:
            for length in range(len(true)):
                self.expect("short", true, true[:length])
                self.expect("short", true, true[:length], copied=False)

    def test_damage_that_the_copy_shows(self):
        for true in NATIVE, GO:
            for i in range(len(true)):
                self.expect("wrong", true, true[: i + 1] + true[i:])
                self.expect("wrong", true, [*true[: i + 1], STRANGER, *true[i + 1 :]])
                self.expect("wrong", true, [*true[:i], STRANGER, *true[i + 1 :]])
            for i in range(len(true) - 1):
                self.expect("wrong", true, true[:i] + true[i + 1 :])

    def test_damage_that_the_code_shows(self):
        leaf, inner, dispatch, outer, start = NATIVE
        for rest in (
            [outer, start],
            [dispatch, start],
            [inner, dispatch, outer, start],
            [dispatch, outer, outer, start],
            [dispatch, outer, STRANGER, start],
            [dispatch, leaf, start],
            [0xDEADBEE0, dispatch, outer, start],
            [dispatch, outer, start, 0, 0],
        ):
            self.expect("wrong", NATIVE, [leaf, inner, *rest], copied=False)
        self.expect("wrong", GO, GO[:3] + GO[2:], copied=False)

    def test_a_jump_is_a_tail_call_once_the_frame_is_popped(self):
        for caller, column in ("calls_tail", "whole"), ("calls_switch", "wrong"):
            self.expect(column, at("leaf", caller), at("leaf", caller), copied=False)

    def test_code_without_a_symbol_is_called_where_it_begins(self):
        for caller, column in ("calls_bare", "whole"), ("calls_tail", "unjudged"):
            stack = at("leaf", "bare", caller)
            self.expect(column, stack, stack, copied=False)

    def test_the_copy_is_not_trusted_where_a_throw_may_have_changed_it(self):
        changed = at("leaf", "_Unwind_Resume", "dispatch", "outer", "_start")
        self.expect("whole", changed, at("leaf", "_Unwind_Resume", "resumes"))
        self.expect("unjudged", changed, changed)

    def test_go_preempts_at_any_address(self):
        stack = [*at("go_preempt"), GO[1] - SYMBOLS["call_size"], *GO[2:]]
        self.expect("whole", stack, stack, copied=False)
        self.expect("wrong", stack, [*stack[:2], *stack[1:]], copied=False)

    def test_a_doubled_call_through_a_pointer_is_not_whole(self):
        self.expect("unjudged", NATIVE, NATIVE[:3] + NATIVE[2:], copied=False)


class Jit(Case):
    def expect_jit(self, column, *stack):
        self.expect(column, [stack[0], 0], [*stack, *BELOW_JIT], copied=False)

    def test_true(self):
        self.expect_jit("whole", C, B, A)
        self.expect_jit("whole", C, INTERPRETER, A, INTERPRETER)
        self.expect_jit("whole", LIBRARY, OUT, A)

    def test_cut(self):
        for stack in [C], [C, B], [C, B, A, STUB]:
            self.expect("short", [C, 0], stack, copied=False)

    def test_damaged(self):
        for stack in [C, A], [C, B], [C, C, B, A], [C, B, A, A], [C, OUT, A], [C, B, LIBRARY, A]:
            self.expect_jit("wrong", *stack)

    def test_a_call_of_the_runtime_needs_the_witness(self):
        stack = [LIBRARY, A, *BELOW_JIT]
        self.expect("whole", stack, stack, copied=False)
        self.expect("whole", [LIBRARY, 0, A], stack)
        self.expect("unjudged", [LIBRARY, B, A], stack)
        self.expect("unjudged", [LIBRARY, 0, B, A], stack)

    def test_only_the_end_of_a_method_may_be_a_stub(self):
        self.expect_jit("unjudged", B + 0xE0, B, A)
        self.expect_jit("wrong", B + 0x20, B, A)
        self.expect_jit("wrong", B + 0xD0, B + 0xE0, A)

    def test_unproven(self):
        self.expect_jit("unjudged", LIBRARY)
        self.expect_jit("unjudged", LIBRARY, A)
        self.expect_jit("unjudged", LIBRARY, LIBRARY, OUT, A)


class Pairing(Case):
    def columns(self, *recording, **texts):
        return [(ruling[0], ruling[3]) for ruling in self.rulings(*recording, **texts)]

    def test_each_sample_meets_its_own_tick(self):
        ticks = tick(GO, time=2 * SECOND + 200) + tick(NATIVE)
        later = printed(GO, "        {:#x}", "2.000000300")
        self.assertEqual(
            self.columns(ticks, printed(NATIVE), later), [("perf", "whole"), ("bpftrace", "whole")]
        )

    def test_a_block_that_has_not_changed_is_remembered(self):
        ticks = tick(NATIVE, time=SECOND // 4) + tick(NATIVE, sent=False)
        (ruling,) = self.rulings(ticks, printed(NATIVE))
        self.assertEqual(ruling[4], "by the copy")

    def test_perfs_kernel_part_and_file_offsets(self):
        kernel = "\tc0001000 ([kernel.kallsyms])\n\t0 ([unknown])\n"
        for stack in NATIVE, [ip - BASE for ip in NATIVE]:
            text = printed(stack, f"\t{{:x}} ({FIXTURE})").replace("\n", "\n" + kernel, 1)
            self.assertEqual(self.columns(tick(NATIVE), text), [("perf", "whole")])

    def test_losses(self):
        self.assertEqual(self.columns(tick(NATIVE)), [("-", "lost")])
        self.assertEqual(self.columns(b"", printed(NATIVE)), [("perf", "lost")])
        self.assertEqual(self.columns(record(LOST, 5, (3, 0, 0))), [("-", "lost")])
        text = "ERROR: failed to look up stack id -17 (pid -1): -1\n" + printed([])
        self.assertEqual(self.columns(tick(NATIVE), bpftrace=text), [("bpftrace", "unjudged")])

    def test_only_an_exiting_task_may_have_no_stack(self):
        records = record(EXIT, SECOND) + tick(NATIVE, copied=False)
        self.assertEqual(self.columns(records, printed([])), [("perf", "stackless")])
        self.assertEqual(self.columns(records, printed(NATIVE[:2])), [("perf", "short")])
        records = record(EXIT, SECOND) + tick(NATIVE)
        self.assertEqual(self.columns(records, printed([])), [("perf", "short")])

    def test_a_task_has_no_stack_while_its_registers_are_the_old_programs(self):
        for stack, column in (NATIVE, "stackless"), ([0x1000, 0], "unjudged"):
            records = record(EXEC, SECOND) + tick(stack, copied=False)
            self.assertEqual(self.columns(records, printed([])), [("perf", column)])

    def test_a_damaged_record_is_refused(self):
        result = judge(tick(NATIVE)[:-8], printed(NATIVE))
        self.assertEqual(result.returncode, 2)
        self.assertIn(b"is damaged or cut short", result.stderr)
