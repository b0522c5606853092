# SPDX-License-Identifier: GPL-2.0
"""Each rule for chains and branches, on both fixtures, with a case either side of it."""

import re

from support import BASES, TRIPLETS, Fixture, TestCase, check, event, mapping

ELSEWHERE = "does not lead here"
NO_CALL = "follows no call"
NO_RUN = "no straight-line code"
NO_HISTORY = "does not lead to the sample"
TYPE = "the type is not"

# The architecture or "", the profile, and why it is wrong or ""
CHAINS = [
    ("", "in_leaf after_leaf after_middle", ""),
    ("", "in_leaf after_leaf after_middle zero", ""),
    ("", "in_leaf after_tail", ""),
    ("", "in_other after_pointer", ""),
    ("", "in_other after_last", ""),
    ("", "imported after_import", ""),
    ("", "imported after_relay", ""),
    ("", "unrelated after_relay", ELSEWHERE),
    ("", "in_other sigreturn in_leaf after_leaf after_middle", ""),
    ("", "in_other sigreturn in_other sigreturn in_leaf after_tail", ""),
    ("", "in_leaf after_middle", ELSEWHERE),
    ("", "in_leaf after_leaf after_leaf after_middle", ELSEWHERE),
    ("", "in_leaf after_middle after_leaf", ELSEWHERE),
    ("", "in_other after_tail", ELSEWHERE),
    ("", "unrelated after_import", ELSEWHERE),
    ("", "in_leaf after_switcher", ELSEWHERE),
    ("", "in_other sigreturn in_leaf after_middle", ELSEWHERE),
    ("", "in_leaf after_no_call", NO_CALL),
    ("", "in_leaf after_leaf+1", NO_CALL),
    ("", "in_leaf nowhere", "not in any code"),
    ("", "in_leaf zero after_middle", "not in any code"),
    ("s390x", "in_other after_thunk", ""),
    ("s390x", "in_leaf after_popper", ""),
    ("s390x", "in_other after_executed", ""),
    ("s390x", "sigreturn in_leaf after_tail", ""),
    ("s390x", "in_other after_lookalike", NO_CALL),
    ("s390x", "in_middle after_leaf after_middle", ELSEWHERE),
    ("ppc64le", "in_middle after_leaf after_middle", ""),
    ("ppc64le", "in_middle nowhere after_middle", ""),
    ("ppc64le", "in_middle after_middle", ""),
    ("ppc64le", "in_middle after_leaf after_tail", ELSEWHERE),
    ("ppc64le", "in_unsaved after_unsaved nowhere sigreturn in_leaf after_tail", ""),
    ("ppc64le", "in_unsaved nowhere after_unsaved", "not in any code"),
    ("ppc64le", "in_epilogue after_leaf after_middle", ELSEWHERE),
    ("ppc64le", "in_other sigreturn in_middle nowhere after_middle", ""),
    ("ppc64le", "in_other sigreturn in_middle after_middle", ""),
    ("ppc64le", "sigreturn nowhere in_leaf after_tail", ""),
]

BRANCHES = [
    ("", "call_leaf>leaf>CALL cond_jump>leaf_end>COND return>after_leaf>RET", ""),
    ("", "call_tail>tail>CALL tail_jump>leaf>UNCOND jump>leaf_end>UNCOND", ""),
    ("", "call_pointer>leaf>IND_CALL jump>leaf_end cond_return>after_pointer>COND_RET", ""),
    ("", "pointer_jump>leaf_end>IND return>sigreturn>RET cond_jump>leaf_end", ""),
    ("", "call_pointer>imported", ""),
    ("", "leaf_end>leaf", "not a branch"),
    ("", "in_leaf>leaf", "not a branch"),
    ("", "jump+1>leaf_end", "not an instruction"),
    ("", "nowhere>leaf", "not in any code"),
    ("", "jump>return", "the target is not the instruction's"),
    ("", "pointer_jump>nowhere", "not in any code"),
    ("", "pointer_jump>leaf+1", "misaligned"),
    ("", "call_pointer>leaf_end", "middle of a function"),
    ("", "return>after_no_call", NO_CALL),
    ("", "jump>leaf_end>COND", TYPE),
    ("", "cond_jump>leaf_end>UNCOND", TYPE),
    ("", "call_leaf>leaf>IND_CALL", TYPE),
    ("", "call_pointer>leaf>CALL", TYPE),
    ("", "return>after_leaf>IND", TYPE),
    ("", "return>after_leaf>COND_RET", TYPE),
    ("", "pointer_jump>leaf_end>RET", TYPE),
    ("", "jump>leaf_end>SYSCALL", TYPE),
    ("", "call_leaf>leaf return>after_leaf", NO_RUN),
    ("", "cond_jump>leaf_end call_leaf>leaf", NO_RUN),
    ("", "cond_jump>leaf_end cond_jump>leaf_end", NO_RUN),
    ("", "call_pointer>imported jump>leaf_end", NO_RUN),
    ("s390x", "call_leaf>leaf in_leaf+2>after_leaf", NO_RUN),
    ("s390x", "call_executed>other>IND_CALL executed_jump>other_end>UNCOND", ""),
    ("s390x", "executed_jump>other_end executed_return>after_executed>RET", ""),
    ("s390x", "thunk_jump>leaf>IND", ""),
    ("s390x", "thunk_jump>leaf>RET", TYPE),
    ("s390x", "executed_move>leaf", "not a branch"),
    ("s390x", "executed_jump>leaf", "the target is not the instruction's"),
    ("ppc64le", "call_leaf>leaf in_leaf+4>after_leaf", NO_RUN),
    ("ppc64le", "call_middle>middle_local>CALL call_leaf>leaf", ""),
    ("ppc64le", "call_middle>middle", "the target is not the instruction's"),
    ("ppc64le", "call_pointer>middle call_leaf>leaf", ""),
    ("ppc64le", "call_last>other other_return>after_last", ""),
    ("ppc64le", "own_address>other_end>UNCOND", ""),
    ("ppc64le", "call_leaf>leaf call_handler>other", ""),
]

KINDS: dict[str, set[str]] = {
    "call_leaf>leaf": {"any_call", "call"},
    "call_pointer>leaf": {"any_call", "ind_call"},
    "return>after_leaf": {"any_ret"},
    "cond_return>after_leaf": {"any_ret", "cond"},
    "cond_jump>leaf_end": {"cond"},
    "pointer_jump>leaf_end": {"ind_jmp"},
    "jump>leaf_end": set(),
}
FIXTURES = [Fixture(arch) for arch in TRIPLETS]


class Rules(TestCase):
    def expect(self, text: str, why: str, *args: str) -> None:
        if why:
            self.finds(check(text, *args), "wrong", why)
        else:
            self.holds(check(text, *args))


class Chains(Rules):
    def test_table(self) -> None:
        for f in FIXTURES:
            for arch, labels, why in CHAINS:
                if arch in ("", f.arch):
                    with self.subTest(arch=f.arch, chain=labels):
                        self.expect(f.maps() + f.chain(labels), why)

    def test_stripped_file_gives_the_same(self) -> None:
        for f in FIXTURES:
            stripped = self.scratch() / "program"
            f.tool("strip", "-o", stripped, f.dir / "program")
            cases = [case for case in CHAINS if case[0] in ("", f.arch)]
            report = check(f.maps(stripped) + "".join(f.chain(case[1]) for case in cases))
            self.assertEqual(report["chains"]["wrong"], sum(bool(case[2]) for case in cases))
            self.assertEqual(report["chains"]["true"], sum(not case[2] for case in cases))

    def test_address_alone_proves_nothing(self) -> None:
        for f in FIXTURES:
            report = check(f.maps() + f.chain("in_leaf"))
            self.assertEqual((report["status"], report["samples"]["with_no_caller"]), (2, 1))

    def test_offsets_as_perf_6_1_prints_them(self) -> None:
        for f in FIXTURES:
            for caller, why in ("after_leaf", ""), ("after_middle", "does not lead"):
                frames = [f.address(label) - BASES["program"] for label in ("in_leaf", caller)]
                lines = "".join(f"\t{ip:16x} ({f.dir}/program)\n" for ip in frames)
                self.expect(f"{f.maps()}7 \n{lines}\n", why)

    def test_permissions(self) -> None:
        f = FIXTURES[0]
        sample = f.chain("imported after_import")
        self.expect(f.maps().replace("r-xp", "---p") + sample, "")
        self.expect(f.maps().replace("r-xp", "rw-p", 1) + sample, "not in any code")

    def test_sample_in_a_plt_stub(self) -> None:
        for f in FIXTURES:
            listing = f.tool("objdump", "-d", f.dir / "program")
            stub = re.findall(r"^([0-9a-f]+) <\S*imported\S*>:", listing, re.MULTILINE)[0]
            f.labels["stub"] = BASES["program"] + int(stub, 16) + (6 if f.arch == "s390x" else 4)
            for drop in ".none", ".eh_frame*":
                path = self.scratch() / "program"
                f.tool("objcopy", "-R", drop, f.dir / "program", path)
                self.expect(f.maps(path) + f.chain("stub after_import"), "")
                self.expect(f.maps(path) + f.chain("stub after_middle"), ELSEWHERE)

    def test_fork_exec_and_exit(self) -> None:
        f = FIXTURES[0]
        text = f.maps() + "7 PERF_RECORD_FORK(8:8):(7:7)\n7 PERF_RECORD_EXIT(7:7):(1:1)\n"
        text += "8 PERF_RECORD_FORK(8:9):(8:8)\n8 PERF_RECORD_EXIT(8:9):(8:8)\n"
        sample = f.chain("in_leaf after_tail", pid=8)
        self.holds(check(text + sample))
        after_exec = check(f"{text}8 PERF_RECORD_COMM exec: a:b 3/4:8/8\n{sample}")
        self.finds(after_exec, "unjudged", "no mappings")

    def test_later_mapping_replaces_earlier(self) -> None:
        f = FIXTURES[0]
        text = mapping("//anon", BASES["program"] - 0x8000) + f.maps()
        sample = f.chain("in_leaf after_tail")
        self.holds(check(text + sample))
        text += mapping("//anon", BASES["program"] - 0x8000)
        self.finds(check(text + sample), "unjudged", "JIT")

    def test_lost_records_excuse_only_unmapped_addresses(self) -> None:
        f = FIXTURES[0]
        text = f.maps() + "7 PERF_RECORD_LOST lost 3\n"
        self.finds(check(text + f.chain("in_leaf nowhere")), "unjudged", "lost record")
        self.expect(text + f.chain("in_leaf after_middle"), ELSEWHERE)


class KernelChains(Rules):
    f = FIXTURES[0]
    maps = f.maps() + (
        "0 PERF_RECORD_MMAP -1/0: [0x3ffe0000000(0xc00000) @ 0x3ffe0000000]: x"
        " [kernel.kallsyms]_text\n"
    )
    kernel = "7 K     cycles: \n\t     3ffe0001234\n"
    header = event("cycles", "sample_type = IP|TID|CALLCHAIN, exclude_callchain_user = 1")

    def test_kernel_address_alone(self) -> None:
        text = f"{self.maps}{self.kernel}\n7 U     cycles: \n\n"
        self.expect(self.header + text, "")
        self.expect(text, "", "--kernel-callchains")
        self.assertEqual(check(text)["status"], 2)

    def test_user_frame_where_excluded(self) -> None:
        frame = f"\t{self.f.address('leaf'):16x}\n\n"
        self.expect(self.header + self.maps + self.kernel + frame, "a user frame")
        user = self.kernel.replace("K", "U")
        self.expect(self.header + self.maps + user, "a sample of user mode")

    def test_user_frames_below_kernel_frames(self) -> None:
        for labels, why in ("in_leaf after_tail", ""), ("in_leaf after_middle", ELSEWHERE):
            self.expect(self.maps + self.kernel + self.f.chain(labels).split("\n", 1)[1], why)


class Branches(Rules):
    def test_table(self) -> None:
        for f in FIXTURES:
            for arch, entries, why in BRANCHES:
                if arch in ("", f.arch):
                    with self.subTest(arch=f.arch, entries=entries):
                        self.expect(f.maps() + f.branches(entries), why)

    def test_execute_with_unknown_target(self) -> None:
        f = FIXTURES[0]
        for entries in "opaque>leaf", "call_last>other jump>leaf_end":
            report = check(f.maps() + f.branches(entries))
            self.assertEqual((report["status"], report["branches"]["unjudged"]), (2, 1))

    def test_filters(self) -> None:
        for f in FIXTURES:
            for name in "any_call", "any_ret", "call", "ind_call", "ind_jmp", "cond":
                with self.subTest(arch=f.arch, filter=name):
                    kept = " ".join(entry for entry in KINDS if name in KINDS[entry])
                    self.expect(f.maps() + f.branches(kept), "", f"--branch-filter={name},u")
                    text = f.maps() + f.branches(" ".join(KINDS))
                    report = check(text, f"--branch-filter={name}")
                    self.assertEqual(report["branches"]["true"], len(kept.split()))

    def test_each_event_has_its_own_filter(self) -> None:
        f = FIXTURES[0]
        head = f.maps() + "".join(
            event(name, f"sample_type = IP|BRANCH_STACK, branch_sample_type = USER|{bits}")
            for name, bits in (("a/x=1,y=2/u", "ANY_CALL"), ("b:u", "ANY"))
        )
        line = f.branches("call_leaf>leaf call_leaf>leaf")
        self.expect(head + line.replace("7 ", "7 a/x=1,y=2/u: ", 1), "")
        self.expect(head + line.replace("7 ", "7 b:u: ", 1), NO_RUN)
        self.expect(head + line.replace("7 ", "7 b:u: ", 1), "", "--branch-filter=call")

    def test_call_stack_mode(self) -> None:
        for f in FIXTURES:
            middle = "call_middle>" + ("middle" if f.arch == "s390x" else "middle_local")
            for entries, why in (
                (f"{middle} call_leaf>leaf", ""),
                ("call_pointer>zero call_leaf>leaf", ""),
                ("call_tail>tail", ""),
                (middle, ELSEWHERE),
                (f"call_leaf>leaf {middle}", ELSEWHERE),
                ("call_leaf>tail", "the target is not"),
                ("tail_jump>leaf", "not a call"),
                (f"{middle} call_leaf>in_leaf", ""),
                ("call_tail>in_leaf", ""),
                ("call_middle>in_leaf", ELSEWHERE),
                ("call_leaf>leaf_end", "the target is not"),
                ("after_leaf>in_leaf", ""),
                ("after_middle>call_leaf call_leaf>in_leaf", ""),
                ("after_leaf>in_leaf>CALL", "not a branch"),
                ("after_leaf>leaf", "not a branch"),
                ("in_middle>in_leaf", "not a branch"),
                ("after_leaf>call_leaf call_leaf>in_leaf", "not a branch"),
                ("call_leaf>leaf marker>in_leaf", "not in any code"),
                ("call_middle>call_leaf call_leaf>in_leaf", "the target is not"),
            ):
                with self.subTest(arch=f.arch, entries=entries):
                    text = f.maps() + f.branches(entries, ip="in_leaf")
                    self.expect(text, why, "--branch-filter=stack")

    def test_call_stack_of_a_sample_in_the_kernel(self) -> None:
        for f in FIXTURES:
            for entry, why in (
                ("call_leaf>leaf", ""),
                ("call_tail>in_leaf", ""),
                ("call_leaf>in_other", ELSEWHERE),
                ("call_leaf>nowhere", "not in any code"),
                ("call_leaf>zero", "not in any code"),
                ("call_leaf>in_leaf in_leaf>marker", ""),
                ("call_leaf>in_other in_other>marker", ELSEWHERE),
                ("call_leaf>nowhere nowhere>marker", "not in any code"),
                ("in_leaf>marker call_leaf>in_leaf", "not a branch"),
            ):
                with self.subTest(arch=f.arch, entry=entry):
                    line = f.branches(entry, ip="nowhere").replace("7 ", "7 K ", 1)
                    self.expect(f.maps() + line, why, "--branch-filter=stack")

    def test_a_marker_alone_is_an_empty_stack(self) -> None:
        for f in FIXTURES:
            for mode, entry in ("U", "marker>in_leaf"), ("K", "in_leaf>marker"):
                line = f.branches(entry, ip="in_leaf").replace("7 ", f"7 {mode} ", 1)
                text = f.maps() + line + f.branches("call_leaf>in_leaf", ip="in_leaf")
                report = check(text, "--branch-filter=stack")
                self.holds(report)
                self.assertEqual(report["branches"]["empty_stacks_that_the_event_allows"], 1)
            line = f.branches("call_leaf>in_leaf in_leaf>marker").replace("7 ", "7 U ", 1)
            self.expect(f.maps() + line, "not a branch", "--branch-filter=stack")

    def test_call_stack_through_a_signal(self) -> None:
        for f in FIXTURES:
            trampoline = "sigreturn" if f.arch == "s390x" else "call_handler"
            handler = f"{trampoline}>in_other"
            middle = "call_middle>" + ("middle" if f.arch == "s390x" else "middle_local")
            for entries, why in (
                (f"call_tail>tail in_leaf>{trampoline} {handler}", ""),
                ("call_tail>tail in_leaf>sigreturn sigreturn>in_other", ""),
                (f"{middle} in_leaf>{trampoline} {handler}", ELSEWHERE),
                (f"in_leaf>{trampoline}>CALL {handler}", "not a branch"),
                (f"in_leaf+1>{trampoline} {handler}", "not an instruction"),
                (f"nowhere>{trampoline} {handler}", "not in any code"),
                (f"in_leaf>nowhere {handler}", "not in any code"),
                ("in_leaf>in_other", "not a branch"),
            ):
                with self.subTest(arch=f.arch, entries=entries):
                    text = f.maps() + f.branches(entries, ip="in_other")
                    self.expect(text, why, "--branch-filter=stack")


class Clocks(Rules):
    BRANCHES = "sample_type = IP|BRANCH_STACK, branch_sample_type = USER|ANY"
    DEFAULT = event("cpu-clock", BRANCHES)
    HISTORY = event("cpu-clock/config1=1/", "{ bp_addr, config1 } = 0x1, " + BRANCHES)

    def test_only_history_leads_to_the_sample(self) -> None:
        for f in FIXTURES:
            for ip, why in (
                ("leaf", ""),
                ("jump", ""),
                ("leaf_end", NO_HISTORY),
                ("in_middle", NO_HISTORY),
                ("imported", NO_HISTORY),
                ("nowhere", NO_HISTORY),
                ("in_leaf+4", NO_HISTORY),
                ("in_leaf+2", "" if f.arch == "s390x" else NO_HISTORY),
            ):
                with self.subTest(arch=f.arch, ip=ip):
                    text = f.maps() + f.branches("call_leaf>leaf", ip=ip)
                    self.expect(self.HISTORY + text, why)
                    self.expect(self.HISTORY.replace("|ANY", "|ANY_CALL") + text, "")
                    self.expect(self.DEFAULT + text, "")

    def test_a_sample_in_the_kernel_may_have_user_branches(self) -> None:
        for f in FIXTURES:
            for entries, why in ("call_leaf>leaf jump>leaf_end", ""), ("in_leaf>leaf", "a branch"):
                line = f.branches(entries, ip="nowhere").replace("7 ", "7 K ", 1)
                self.expect(self.DEFAULT + f.maps() + line, why)

    def test_a_run_crosses_system_calls_and_atomics(self) -> None:
        for f in FIXTURES:
            text = f.branches("call_pointer>crosser crosser_return>after_pointer")
            self.expect(self.DEFAULT + f.maps() + text, "")

    def test_no_run_crosses_a_signal(self) -> None:
        for f in FIXTURES:
            text = f.maps() + f.branches("return>sigreturn cond_jump>leaf_end")
            self.expect(event("cycles", self.BRANCHES, kind=0) + text, "")
            self.expect(self.DEFAULT + text, NO_RUN)
