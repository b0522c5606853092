#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# shellcheck source=/dev/null disable=SC2317 # check calls the functions
source "$KTAP_HELPERS"

STACKCHECK_BUILD=$(<build)
export STACKCHECK_BUILD PYTHONPATH=$TOP/tools/stackcheck/tests PYTHONDONTWRITEBYTECODE=1

fuzz() {
	mkdir corpus
	python3 -c 'from test_parser import HEADER, Writer
for seed in range(40):
    with open(f"corpus/{seed}", "w", encoding="utf-8") as file:
        file.write(HEADER * (seed < 4) + Writer(seed).write(2)[0])' &&
		"$STACKCHECK_BUILD/fuzz-script" -seed=1 -runs=30000 -max_len=600 corpus 2>fuzz.log &&
		grep '^Done 30000 runs' fuzz.log && return
	tail -n 40 fuzz.log
	false
}

installs() {
	local root="$PWD/a root"
	make -s -C "$TOP/tools/stackcheck" O="$STACKCHECK_BUILD" -o "$STACKCHECK_BUILD/stackcheck" \
		install DESTDIR="$root" prefix=/opt &&
		"$root/opt/bin/stackcheck" --help >/dev/null &&
		groff -man -ww -z "$root/opt/share/man/man1/stackcheck.1" 2>warnings &&
		! grep . warnings
}

for name in rules.{Chains,KernelChains,Branches,Clocks} apart.{Chains,Branches} decoder \
	parser.{Properties,Refusals} files.{Finding,OtherFile,Damage,Entry} command \
	look_ahead.{Branches,NotJudged}; do
	check "$name" python3 -m unittest -q "test_$name"
done
check "exact, short and wrong" "$STACKCHECK_BUILD/test-compare"
check "mappings, against a model" "$STACKCHECK_BUILD/test-maps"
check "fuzzing the parser" fuzz
check "make install" installs
ktap_done
