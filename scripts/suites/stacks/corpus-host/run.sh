# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=/dev/null
source "$KTAP_HELPERS"

CORPUS_JUDGE=$(<judge)
export CORPUS_JUDGE PYTHONPATH=$TOP/tools/corpus/tests PYTHONDONTWRITEBYTECODE=1
# The judge keeps what it has read until it ends.
export ASAN_OPTIONS=detect_leaks=0

ktap_print_header
for arch in $LAB_ARCHES; do
	for name in Stacks Jit Pairing; do
		check "$arch: $name" env CORPUS_FIXTURE="fixture-$arch" \
			python3 -m unittest -q "test_judge.$name"
	done
done
check "the table" python3 -m unittest -q test_table
ktap_done
