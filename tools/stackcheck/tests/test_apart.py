# SPDX-License-Identifier: GPL-2.0
"""All that check does not judge needs evidence, and counts towards a cap."""

from support import BASES, TRIPLETS, Fixture, TestCase, check, event, mapping

FIXTURES = S390X, PPC64LE = [Fixture(arch) for arch in TRIPLETS]
TEXT = {"s390x": 0x3FFE0000000, "ppc64le": 0xC000000000000000}
BRANCHES = "sample_type = IP|BRANCH_STACK, branch_sample_type = USER|ANY"
CLOCK = event("cpu-clock", BRANCHES)
BHRB = event("cycles", BRANCHES, kind=0)
USER_BHRB = event("cycles:u", BRANCHES + ", exclude_kernel = 1", kind=0)
LOOP = "call_pointer>leaf jump>leaf_end return>after_pointer"
NO_CODE = "not in any code"

for fixture in FIXTURES:
    fixture.labels |= {"kernel": TEXT[fixture.arch] + 0x1230, "ones": 2**64 - 1}
    fixture.labels |= {"high": 2**64 - 4, "power": TEXT["ppc64le"] + 0x1230}


def start(f: Fixture, header: str = "") -> str:
    text = TEXT[f.arch]
    kernel = f"0 PERF_RECORD_MMAP -1/0: [{text:#x}(0xc00000) @ {text:#x}]: x [kernel.kallsyms]_text"
    return f"# arch : {f.arch}\n{header}{kernel}\n{f.maps()}"


def in_mode(sample: str, mode: str) -> str:
    return sample.replace("7 ", f"7 {mode} ", 1)


class Apart(TestCase):
    def capped(
        self, true: tuple[str, str], other: str, cap: str, allowed: int, criteria: int = 1
    ) -> None:
        """@true is a start and a sample. Of 100 samples, @allowed may be @other, and no more."""
        head, sample = true
        self.assertEqual(check(head + other * allowed + sample * (100 - allowed))["status"], 0)
        report = check(head + other * (allowed + 1) + sample * (99 - allowed))
        unmet = [c["criterion"] for c in report["criteria"] if not c["met"]]
        self.assertEqual((report["status"], len(unmet)), (2, criteria), unmet)
        self.assertIn(cap, unmet[0])


class Chains(Apart):
    def test_what_has_no_evidence_is_unjudged(self) -> None:
        for f in FIXTURES:
            true = start(f), f.chain("in_leaf after_tail")
            for other in (
                f.chain("in_leaf"),
                f.chain("in_leaf zero"),
                f.chain("in_leaf after_leaf zero"),
                f.chain(""),
                f.branches(""),
                f.chain("ones ones"),
                f.chain("kernel kernel"),
                in_mode(f.chain("kernel kernel"), "K"),
                in_mode(f.chain("ones ones", pid=77), "K"),
                in_mode(f.chain("kernel ones in_leaf after_tail"), "K"),
                in_mode(f.chain("kernel ones ones ones kernel in_leaf after_tail"), "K"),
                in_mode(f.chain("kernel in_leaf after_tail"), "U"),
                in_mode(f.chain("ones", pid=77), "K").replace("f\n", "f ([kernel.kallsyms])\n"),
            ):
                with self.subTest(arch=f.arch, other=other):
                    self.capped(true, other, "chains unjudged", 10)

    def test_stale_entries_in_the_kernels_part(self) -> None:
        labels = "kernel zero nowhere kernel in_leaf after_tail"
        self.holds(check(start(PPC64LE) + in_mode(PPC64LE.chain(labels), "K")))
        self.finds(check(start(S390X) + in_mode(S390X.chain(labels), "K")), "unjudged", "neither")

    def test_kernel_threads_are_exempt(self) -> None:
        for f in FIXTURES:
            true = start(f), f.chain("in_leaf after_tail")
            self.capped(true, in_mode(f.chain("kernel kernel", pid=77), "K"), "exempt", 90)

    def test_a_kernel_thread_needs_evidence(self) -> None:
        chains = "sample_type = IP|CALLCHAIN"
        for f in FIXTURES:
            sample, empty = f.chain("in_leaf after_tail"), in_mode(f.chain("", pid=77), "K")
            kernel = in_mode(f.chain("kernel kernel", pid=77), "K")
            for attributes, records, other in (
                ("", "", empty),
                (", exclude_kernel = 1", "", kernel),
                ("", "77 PERF_RECORD_COMM exec: a:77/77\n", kernel),
            ):
                with self.subTest(arch=f.arch, attributes=attributes, records=records):
                    head = start(f, event("cpu-clock", chains + attributes)) + records
                    self.capped((head, sample), other, "chains unjudged", 10)
            head = start(f, event("cpu-clock", chains + ", exclude_callchain_kernel = 1"))
            self.capped((head, sample), empty, "exempt", 90)

    def test_user_mode_is_exempt_from_kernel_chains(self) -> None:
        header = event("cycles", "sample_type = IP|CALLCHAIN, exclude_callchain_user = 1", kind=0)
        for f in FIXTURES:
            true = start(f, header), in_mode(f.chain("kernel"), "K")
            self.capped(true, in_mode(f.chain(""), "U"), "exempt", 90)
            self.capped(true, in_mode(f.chain(""), "K"), "chains unjudged", 10)
            self.capped(true, in_mode(f.chain("high"), "K"), "chains unjudged", 10)


class Branches(Apart):
    def test_empty_stacks(self) -> None:
        for f in FIXTURES:
            true = start(f, CLOCK), f.branches(LOOP)
            self.capped(true, f.branches(""), "stacks empty", 50)
            self.capped(true, in_mode(f.branches(""), "K"), "stacks empty", 50)
            self.capped(true, in_mode(f.branches("", ip="ones"), "K"), "stacks empty", 50)
            self.capped(true, in_mode(f.branches("", ip="kernel"), "K"), "exempt", 90)
        f = PPC64LE
        self.capped((start(f, BHRB), f.branches(LOOP)), f.branches(""), "no recorded reason", 10)
        calls = start(f, BHRB.replace("|ANY", "|ANY_CALL")), f.branches("call_leaf>leaf")
        self.capped(calls, f.branches(""), "stacks empty", 50)

    def test_an_event_that_excludes_the_kernel_has_no_exempt_samples(self) -> None:
        user_clock = event("cpu-clock:u", BRANCHES + ", exclude_kernel = 1")
        for f, header, allowed in (S390X, user_clock, 50), (PPC64LE, USER_BHRB, 10):
            other = in_mode(f.branches("", ip="kernel"), "K")
            self.capped((start(f, header), f.branches(LOOP)), other, "empty", allowed)

    def test_long_stacks_do_not_cover_for_short_unjudged_ones(self) -> None:
        for f in FIXTURES:
            for record in mapping("//anon", 0), "7 PERF_RECORD_LOST lost 1\n":
                with self.subTest(arch=f.arch, record=record):
                    true = start(f, CLOCK) + record, f.branches(LOOP)
                    self.capped(true, f.branches("nowhere>nowhere"), "wholly unjudged", 10)

    def test_true_chains_do_not_cover_for_empty_stacks(self) -> None:
        for f in FIXTURES:
            chain = f.chain("in_leaf after_tail")
            both = chain[:-1] + f.branches(LOOP).split(f"{f.address('leaf'):x}", 1)[1]
            self.capped((start(f), both), chain, "stacks empty", 50 if f is S390X else 10)

    def test_only_a_bhrb_has_kernel_branches(self) -> None:
        for f, header in (S390X, CLOCK), (S390X, BHRB), (S390X, ""), (PPC64LE, CLOCK):
            for entry in "kernel>kernel", "power>power", "kernel>leaf", "return>kernel":
                with self.subTest(arch=f.arch, header=header, entry=entry):
                    self.finds(check(start(f, header) + f.branches(entry)), "wrong", NO_CODE)

    def test_kernel_branches_need_evidence(self) -> None:
        f = PPC64LE
        for header, entry in (
            (USER_BHRB, "kernel>kernel"),
            (BHRB, "ones>ones"),
            (BHRB, "high>high"),
            (BHRB, "kernel+1>kernel"),
            (BHRB, "kernel>nowhere"),
            (BHRB, "return>ones"),
            (BHRB, "return>kernel"),
        ):
            with self.subTest(header=header, entry=entry):
                self.finds(check(start(f, header) + f.branches(entry)), "wrong", NO_CODE)
        for header, entry in (
            (BHRB, "kernel>kernel"),
            (USER_BHRB, "kernel>leaf"),
            (USER_BHRB, "sigreturn+8>kernel"),
        ):
            true = start(f, header), f.branches("jump>leaf_end")
            self.capped(true, f.branches(entry), "counted apart", 10, criteria=2)

    def test_half_an_entry(self) -> None:
        f = PPC64LE
        calls = " call_leaf>leaf" * 15
        bhrb, clock = (start(f, h.replace("|ANY", "|ANY_CALL")) for h in (BHRB, CLOCK))
        report = check(bhrb + f.branches("zero>leaf" + calls))
        self.holds(report)
        self.assertEqual(report["branches"]["more_without_a_source"], 1)
        self.finds(check(bhrb + f.branches("zero>leaf call_leaf>leaf")), "unjudged", "not full")
        for text in (
            clock + f.branches("zero>leaf" + calls),
            bhrb + f.branches("zero>nowhere" + calls),
            bhrb + f.branches("zero>leaf zero>leaf" + calls),
        ):
            self.finds(check(text), "wrong", NO_CODE)

    def test_entries_from_before_an_exec(self) -> None:
        for f in FIXTURES:
            for label in "jump", "return", "in_leaf":
                f.labels[f"old_{label}"] = f.address(label) - BASES["program"] + 0x700000
        f, old = PPC64LE, "old_jump>zero old_return>zero "

        def after_exec(f: Fixture, header: str, *stacks: str) -> str:
            before = mapping(f.dir / "program", 0x700000) + "7 PERF_RECORD_COMM exec: a:7/7\n"
            samples = "".join(f.branches(stack + " jump>leaf_end") for stack in stacks)
            return start(f, header) + before + f.maps() + samples + f.branches(LOOP) * 30

        report = check(after_exec(f, BHRB, old, old, "old_return>zero"))
        self.holds(report)
        self.assertEqual(report["branches"]["more_from_before_an_exec"], 5)
        self.assertEqual(check(after_exec(f, BHRB, *[old] * 10))["status"], 2)
        for why, text in {
            "a clock": after_exec(f, CLOCK, old),
            "s390x": after_exec(S390X, BHRB, old),
            "never mapped": after_exec(f, BHRB, "nowhere>zero"),
            "no branch": after_exec(f, BHRB, "old_in_leaf>zero"),
            "not the oldest": after_exec(f, BHRB, "jump>leaf_end " + old),
            "too many": after_exec(f, BHRB, old * 16),
            "come back": after_exec(f, BHRB, old, "", old),
            "grown": after_exec(f, BHRB, "old_return>zero", old),
            "changed": after_exec(f, BHRB, "old_return>zero", "old_jump>zero"),
        }.items():
            with self.subTest(why):
                self.finds(check(text), "wrong", NO_CODE)

    def test_only_a_bhrb_leaves_a_target_out(self) -> None:
        sample = PPC64LE.branches("jump>zero")
        self.finds(check(start(PPC64LE, BHRB) + sample), "unjudged", "left the target out")
        self.finds(check(start(PPC64LE, CLOCK) + sample), "wrong", "the target is not")
        self.finds(check(start(S390X) + S390X.branches("jump>zero")), "wrong", "the target is not")
