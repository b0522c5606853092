# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/suites/branches/clang.sh disable=SC2034,SC2154
# What a profile from branch stacks gains on Lua, beside one from instrumentation.
source "$SUITE/../clang.sh"
tier=bench

# Debian 12 has no runtime of LLVM 22 for s390x. LLVM 19's writes the same format.
fetch_profile_runtime() {
	apt_open "$DEBARCH" bookworm
	private_apt download libclang-rt-19-dev
	dpkg-deb --fsys-tarfile "$APT"/archives/*.deb |
		tar -xO --wildcards '*/libclang_rt.profile-*.a' >"$1/profile.a"
}

prepare() {
	local runtime=$CACHE/profile-runtime/$arch
	provide_commands "$1"
	cached "$runtime" "fetching clang's profile runtime for $arch" fetch_profile_runtime
	provide_lua "$1"
	cd "$1" || return
	bash build.sh plain
	bash build.sh instrumented -fprofile-generate -noprofilelib -u__llvm_profile_runtime \
		"$runtime/profile.a"
}
