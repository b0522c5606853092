# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2030,SC2031,SC2034,SC2153,SC2154 # shared with the lab
# The corpus's judge and table, on made-up recordings, under ASan and UBSan.
arches=(host)

build_fixture() (
	arch=$2
	load_arch
	need_compiler
	"${cross}gcc" -nostdlib -pie -include "$CORPUS/tests/fixture-$arch.h" -o "$1/fixture-$arch" \
		"$CORPUS/tests/fixture.S"
)

prepare() {
	local each
	# shellcheck source=tools/corpus/tests/build.sh
	source "$TOP/tools/corpus/tests/build.sh"
	corpus_judge "-g -fsanitize=address,undefined -fno-sanitize-recover=all" >"$1/judge"
	for each in "${ARCHES[@]}"; do
		build_fixture "$1" "$each"
	done
}
