# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/suites/branches/accuracy.sh disable=SC2034,SC2154
# Our block profiles are as near to the exact counts as those of POWER10's branch history buffer.
source "$SUITE/../accuracy.sh"
arches=("${ARCHES[@]}")
options+=(--with lua)

PROGRAMS=(sqlite3 lua xz)

# counting_qemu DIR OUT: write DIR/qemu, which counts the instructions of run.sh's programs
counting_qemu() {
	local -A address_bits=([s390x]=42 [ppc64le]=47)
	local top=$((1 << address_bits[$arch])) emulator
	find_qemu
	emulator+=(-plugin
		"$1/count-plugin.so,from=$((top - (1 << 40))),to=$((top - (8 << 30))),out=$2/counts")
	printf '#!/bin/bash\nexec %s"$@"\n' "$(printf '%q ' "${emulator[@]}")" >"$1/qemu"
	chmod +x "$1/qemu"
}

# record_bhrb DIR OUT: s390x has no such hardware, so both architectures are held to POWER10's.
# The newest kernel records it, because 6.1 finds no user-space samples in QEMU's PMU.
record_bhrb() {
	local kernel=(-k "${VERSIONS[0]}" ${variant:+--variant "$variant"})
	[[ ! $image && $build == yes ]] || kernel+=(--no-build)
	[[ ! $image || $arch != ppc64le || $version != "${VERSIONS[0]}" ]] || kernel+=(--kernel "$image")
	(arch=ppc64le && load_arch && counting_qemu "$1" "$2")
	# QEMU's count of instructions leaves out blocks that end in an indirect or a far branch.
	"$TOP/scripts/lab" run -a ppc64le "${kernel[@]}" "${options[@]}" --qemu "$1/qemu" --out "$2" \
		--in={"$1"/run.sh,"$1"/queries.sql,"$1"/work.lua} -- bash run.sh cycles:u "${PROGRAMS[@]}"
}

prepare() {
	local bhrb plugin=$TOP/tools/branchcheck/count-plugin.c
	need gcc:gcc
	choose_cases "$1" known "${PROGRAMS[@]}"
	compile "$1/known" "$SUITE/known.c"
	cp "$TOP"/scripts/workloads/{queries.sql,work.lua} "$1"
	gcc -O2 -Wall -Werror -shared -fPIC -o "$1/count-plugin.so" "$plugin"

	bhrb=$CACHE/bhrb/$(cat "$plugin" "$1"/{settings.sh,run.sh,queries.sql,work.lua} |
		digest "$qemu")
	cached "$bhrb" "recording with POWER10's branch history buffer" record_bhrb "$1"
	export BHRB=$bhrb
	counting_qemu "$1" "$1/../out"
	qemu=$1/qemu
}
