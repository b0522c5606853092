# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the lab reads the settings
# docs/branch-stack.md's recipe: an s390x recording becomes a profile that clang uses.
arches=(host)
tier=all

prepare() {
	need clang-22:clang-22 llvm-profgen-22:llvm-22
	(arch=s390x && load_arch && build_all)
}
