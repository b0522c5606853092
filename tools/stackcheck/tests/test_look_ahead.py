# SPDX-License-Identifier: GPL-2.0
"""The rules for x86-64 and arm64, whose branch stacks come from the kernel's look-ahead."""

from support import LOOK_AHEAD_TRIPLETS, Fixture, Report, TestCase, check, event, execute

FIXTURES = [Fixture(arch) for arch in LOOK_AHEAD_TRIPLETS]
UNAME = {"x86_64": "x86_64", "arm64": "aarch64"}
ATTRIBUTES = "sample_type = IP|BRANCH_STACK, branch_sample_type = USER|ANY"
CLOCK = event("cpu-clock:u", ATTRIBUTES)
NO_RUN = "no straight-line code"
NO_CALL = "follows no call"
TARGET = "the target is not the instruction's"
NOT_KNOWN = "the decoder does not know"

# Entries, oldest first
TRUE = [
    "call_leaf>leaf cond_jump>leaf_end return>after_leaf call_pointer>crosser",
    "call_leaf>leaf count_jump>leaf count_jump>leaf jump>leaf_end return>after_leaf",
    "call_pointer>crosser crosser_return>after_pointer",
    "call_pointer>imported",
    "call_pointer>stub",
    "pointer_jump>in_leaf jump>leaf_end",
    "return>sigreturn",
    "own_address>other_end>CALL",
    "own_address>other_end>UNCOND",
]
WRONG = [
    ("in_leaf>leaf", "not a branch"),
    ("crosser>leaf", "not a branch"),
    ("nowhere>leaf", "not in any code"),
    ("return>nowhere", "not in any code"),
    ("jump>return", TARGET),
    ("call_leaf>crosser", TARGET),
    ("cond_jump>count_jump", TARGET),
    ("call_pointer>in_leaf", "in the middle of a function"),
    ("return>after_no_call", NO_CALL),
    ("return>leaf_end", NO_CALL),
    ("call_leaf>leaf return>after_leaf", NO_RUN),
    ("call_leaf>leaf call_leaf>leaf", NO_RUN),
    ("jump>leaf_end cond_jump>leaf_end", NO_RUN),
    ("return>after_leaf pointer_jump>leaf", NO_RUN),
    ("call_pointer>trapper trapper_return>after_pointer", NO_RUN),
    ("return>sigreturn cond_jump>leaf_end", NO_RUN),
    ("return>sigreturn>IND", "the type is not"),
    ("return>crosser>IND", "the type is not"),
    # An unknown instruction excuses nothing that can be seen without it.
    ("call_pointer>novel jump>leaf_end", NO_RUN),
    ("call_pointer>novel novel_return>leaf_end", NO_CALL),
]
UNJUDGED = [
    ("unknown>leaf", NOT_KNOWN),
    ("return>after_unknown", NOT_KNOWN),
    ("call_pointer>novel novel_return>after_pointer", NOT_KNOWN),
    ("opaque>leaf", "the file does not say"),
]
# The one type that each may have, and the filters that admit it
KINDS = {
    "call_leaf>leaf": ("CALL", "any_call call"),
    "call_pointer>leaf": ("IND_CALL", "any_call ind_call"),
    "return>after_leaf": ("RET", "any_ret"),
    "cond_jump>leaf_end": ("COND", "cond"),
    "count_jump>leaf": ("COND", "cond"),
    "jump>leaf_end": ("UNCOND", ""),
    "pointer_jump>after_leaf": ("IND", "ind_jmp"),
}
TYPES = "COND UNCOND IND CALL IND_CALL RET COND_CALL COND_RET SYSCALL".split()


def judge(f: Fixture, samples: str, *args: str, header: str = CLOCK) -> Report:
    return check(f"# arch : {UNAME[f.arch]}\n{header}{f.maps()}{samples}", *args)


class Branches(TestCase):
    def test_true(self) -> None:
        for f in FIXTURES:
            for entries in TRUE:
                with self.subTest(arch=f.arch, entries=entries):
                    report = judge(f, f.branches(entries))
                    self.holds(report)
                    self.assertEqual(report["branches"]["true"], len(entries.split()))

    def test_wrong(self) -> None:
        for f in FIXTURES:
            for entries, why in WRONG:
                with self.subTest(arch=f.arch, entries=entries):
                    self.finds(judge(f, f.branches(entries)), "wrong", why)

    def test_unjudged(self) -> None:
        for f in FIXTURES:
            for entries, why in UNJUDGED:
                with self.subTest(arch=f.arch, entries=entries):
                    report = judge(f, f.branches(entries))
                    self.finds(report, "unjudged", why)
                    self.assertEqual(report["branches"]["unjudged"], 1)

    def test_inside_an_instruction(self) -> None:
        x86_64, arm64 = FIXTURES
        for f, entries, why in (
            (x86_64, "call_leaf>leaf in_leaf+2>after_leaf", NO_RUN),
            (arm64, "return+2>after_leaf", "not an instruction"),
            (arm64, "pointer_jump>leaf+2", "misaligned"),
        ):
            self.finds(judge(f, f.branches(entries)), "wrong", why)

    def test_types(self) -> None:
        for f in FIXTURES:
            for entry, (fair, _) in KINDS.items():
                with self.subTest(arch=f.arch, entry=entry):
                    self.holds(judge(f, f.branches(f"{entry}>{fair}")))
                    others = [f.branches(f"{entry}>{kind}") for kind in TYPES if kind != fair]
                    self.assertEqual(judge(f, "".join(others))["branches"]["wrong"], len(others))

    def test_filters(self) -> None:
        for f in FIXTURES:
            for name in "any_call", "any_ret", "call", "ind_call", "ind_jmp", "cond":
                with self.subTest(arch=f.arch, filter=name):
                    option = f"--branch-filter={name}"
                    kept = [entry for entry in KINDS if name in KINDS[entry][1].split()]
                    self.holds(judge(f, f.branches(" ".join(kept)), option))
                    report = judge(f, f.branches(" ".join(KINDS)), option)
                    self.assertEqual(report["branches"]["wrong"], len(KINDS) - len(kept))

    def test_history(self) -> None:
        header = event("cpu-clock/config1=1/", "{ bp_addr, config1 } = 0x1, " + ATTRIBUTES)
        for f in FIXTURES:
            self.holds(judge(f, f.branches("call_leaf>leaf", ip="jump"), header=header))
            for ip in "leaf_end", "in_leaf+1":
                report = judge(f, f.branches("call_leaf>leaf", ip=ip), header=header)
                self.finds(report, "wrong", "does not lead to the sample")

    def test_without_a_header(self) -> None:
        for f in FIXTURES:
            self.holds(check(f.maps() + f.branches(TRUE[0])))
            self.finds(check(f.maps() + f.branches("jump>return")), "wrong", TARGET)


class NotJudged(TestCase):
    def test_chains(self) -> None:
        header = event("cpu-clock:u", "sample_type = IP|CALLCHAIN")
        for f in FIXTURES:
            for labels in "in_leaf after_leaf", "in_leaf after_no_call":
                text = f.chain(labels)
                for report in judge(f, text, header=header), check(f.maps() + text):
                    self.finds(report, "unjudged", "call chains are not judged")
                    self.assertEqual(report["chains"]["unjudged"], 1)

    def test_hardware(self) -> None:
        for f in FIXTURES:
            text = f.branches("call_leaf>leaf")
            for report in (
                judge(f, text, header=event("cycles:u", ATTRIBUTES, kind=0)),
                judge(f, text, "--branch-filter=stack"),
            ):
                self.finds(report, "unjudged", "hardware's branch records are not judged")

    def test_a_build_without_the_libraries(self) -> None:
        for f, library in zip(FIXTURES, ("Zydis", "Capstone"), strict=True):
            for header in "", f"# arch : {UNAME[f.arch]}\n":
                text = header + f.maps() + f.branches(TRUE[0])
                status, out, errors = execute("bare/stackcheck", "check", "-", text=text)
                self.assertEqual(status, 2)
                self.assertIn(f"built without {library}", out + errors)
