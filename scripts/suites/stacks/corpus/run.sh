# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=/dev/null disable=SC2317 # check calls the functions
source "$KTAP_HELPERS"
source boot.sh
tools=$TOP/tools/corpus

instrument_worked() {
	"${judge[@]}" "$1" && "$tools/table.py" findings "$1" >"$1/findings" &&
		"$tools/table.py" check "$1"
}

ktap_print_header
for arch in $LAB_ARCHES; do
	judge=("$tools/judge.sh" "$(<judge)" "$arch/sysroot")
	# The recordings stay with the results, to be looked into or judged again.
	kept=../out/$arch
	mkdir "$kept"
	mv "$arch/stock" "$kept"
	check "$arch: the corpus runs on the patched kernel" \
		record_corpus patched "$arch" "$kept/patched"
	for side in patched stock; do
		check "$arch: the instrument worked on $side" instrument_worked "$kept/$side"
	done
	check "$arch: the judge finds damage to the real stacks" \
		python3 "$tools/tests/damage.py" "$kept/patched" "${judge[@]}"
	check "$arch: the table" "$tools/table.py" table "$kept"/{stock,patched}
done
ktap_done
