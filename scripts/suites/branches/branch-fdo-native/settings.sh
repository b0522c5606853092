# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/suites/branches/clang.sh disable=SC2034,SC2154
# What profiles from the x86-64 guest gain on Lua, through clang and BOLT, on the host's real CPU.
source "$SUITE/../clang.sh"
arches=(x86_64)
tier=bench
skips=('an x86-64 host')

prepare() {
	[[ $(host_arch) == x86_64 ]] || return 0
	need perf:linux-perf llvm-bolt-19:bolt-19 \
		/usr/lib/llvm-22/lib/clang/22/lib/linux/libclang_rt.profile-x86_64.a:libclang-rt-22-dev
	provide_clang "$1"
	provide_lua "$1"
	cp "$SUITE/../branch-fdo-bench/build.sh" "$1/build-lua.sh"
	cp "$SUITE/../branch-fdo-bench/work.lua" "$1"
	cd "$1" || return
	bash build.sh plain -Wl,--emit-relocs
}
