# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the lab reads these
# stackcheck's rules, parser and decoders, under ASan and UBSan.
arches=(host)

prepare() {
	# shellcheck source=tools/stackcheck/tests/build.sh
	source "$TOP/tools/stackcheck/tests/build.sh"
	need groff:groff-base
	stackcheck_build sanitized >"$1/build"
}
