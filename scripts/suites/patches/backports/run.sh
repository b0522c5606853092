# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/guest/ktap.sh
source "$KTAP_HELPERS"

# What docs/backports.md promises. Any other edited header has to be looked at, and listed there.
keeps_the_abi() {
	local diff=(git -C "$("$TOP/scripts/lab" source --stock -k "$1")" diff-tree -r --name-only
		stock "$("$TOP/scripts/series" commit "$1")")
	local known='arch/(powerpc/include/asm/interrupt|s390/include/asm/stacktrace|s390/kernel/entry).h'
	"${diff[@]}" -G EXPORT_SYMBOL >changed &&
		"${diff[@]}" --diff-filter=M -- 'arch/*.h' 'include/*.h' 'kernel/*.h' >headers || return
	grep -vxE "$known" headers >>changed
	cat changed
	[[ -s headers && ! -s changed ]]
}

read -r _ backports <<<"$LAB_VERSIONS"
for version in $backports; do
	compile=(env "LAB_VERSION=$version" bash compile.sh)
	covered=$("${compile[@]}" covered_arches) || ktap_test_fail "$version: it applies"
	for arch in $covered; do
		check "$version, $arch: the kernel's files compile" "${compile[@]}" kernel "$arch"
		check "$version, $arch: the selftests build" "${compile[@]}" selftests "$arch"
	done
	for arch in $LAB_ARCHES; do
		check "$version, $arch: perf's files compile" "${compile[@]}" perf "$arch"
	done
	check "$version: libbpf builds" "${compile[@]}" libbpf
	check "$version: no export, UAPI header or shared structure changes" keeps_the_abi "$version"
done
ktap_done
