# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the lab reads the settings
# The kernel's ppc64 stack walker at every instruction of the corpus's programs.

arches=(host)
tier=all

prepare() {
	# shellcheck source=scripts/suites/stacks/corpus/boot.sh
	source "$SUITE/../corpus/boot.sh"
	need gcc:gcc make:make /usr/include/elfutils/libdw.h:libdw-dev
	make -s -C "$TOP/tools/walkcheck" CC=gcc O="$1"
	ln -s "$("$TOP/scripts/lab" sysroot -a ppc64le --variant server --package "$CORPUS_PACKAGES")" \
		"$1/debian"
}
