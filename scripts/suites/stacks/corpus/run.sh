# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=/dev/null disable=SC2317 # check calls the functions
source "$KTAP_HELPERS"
source boot.sh
source floors.sh
tools=$TOP/tools/corpus

# instrument_worked RECORDING [OPTION]
instrument_worked() {
	"${judge[@]}" "$@" && "$tools/table.py" findings "$1" >"$1/findings" &&
		"$tools/table.py" check "$1"
}

# obtain stock|patched: the recordings stay with the results, to be looked into or judged again
obtain() {
	if [[ ${CORPUS_RECORDINGS:-} ]]; then
		cp -R "$CORPUS_RECORDINGS/$arch/$1" "$kept"
	else
		record_corpus "$1" "$arch" "$kept/$1"
	fi
}

judge_patched() {
	local program floor
	check "$arch: the instrument worked" instrument_worked "$kept/patched"
	check "$arch: the judge finds damage to the real stacks" \
		python3 "$tools/tests/damage.py" "$kept/patched" "${judge[@]}"
	while read -r _ program; do
		floor=$(floor_of "$arch" "$program")
		check "$arch: $program has no wrong stack, and $floor% whole" \
			"$tools/table.py" hold "$kept/patched" "$program" "$floor"
	done <"$kept/patched/programs"
	check "$arch: the C servers together have 99% whole" \
		"$tools/table.py" hold "$kept/patched" postgresql,redis,container 99
}

judge_stock() {
	check "$arch: the instrument worked on stock" instrument_worked "$kept/stock" --stock
}

ktap_print_header
for arch in ${CORPUS_ARCHES:-$LAB_ARCHES}; do
	judge=("$tools/judge.sh" "$(<judge)" "$arch/sysroot")
	kept=../out/$arch
	mkdir "$kept"
	for side in ${CORPUS_KERNELS:-patched}; do
		check "$arch: there is a recording of the $side kernel" obtain "$side"
		"judge_$side"
		check "$arch: the $side kernel's table" "$tools/table.py" table "$kept/$side"
	done
done
ktap_done
