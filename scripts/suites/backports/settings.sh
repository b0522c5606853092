# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2153,SC2154 # the lab reads the settings, and sets the rest
# The backports apply, and every file that they touch compiles. No kernel is linked.
arches=(host)

# touched FILTER: the kernel's C files for this architecture that were added (A) or modified (M)
touched() {
	local paths=("arch/$KARCH/*.[ch]" 'kernel/*.[ch]')
	grep -qx CONFIG_GENERIC_ENTRY=y "$obj/.config" || paths+=(':!kernel/entry')
	git -C "$src" diff-tree -r --name-only --diff-filter="$1" stock HEAD -- "${paths[@]}"
}

as_objects() {
	touched "$1" | sed -n 's/\.c$/.o/p'
}

# The edited files as the kernel's own build compiles them, and ours under W=1
compile_touched() {
	local files
	open_kernel
	mkdir -p "$obj"
	configure_kernel >/dev/null
	mapfile -t files < <(as_objects M)
	resumable "$obj" kmake -s "${files[@]}"
	mapfile -t files < <(touched A)
	stage_files "$obj/.lab-lint" "${files[@]}"
	mapfile -t files < <(as_objects A)
	kmake -s M="$obj/.lab-lint" W=1 KCFLAGS=-Werror "${files[@]}"
}

compile_kernel_side() {
	[[ $arch != ppc64le ]] || variant=compat
	long_build compile_touched
}

compile_user_side() {
	get_part selftests
	get_part perf
}

prepare() {
	local name side
	for version in "${VERSIONS[@]:1}"; do
		for arch in "${ARCHES[@]}"; do
			for side in kernel user; do
				name=$1/$version.$arch.$side
				set +e
				(set -e; load_arch; "compile_${side}_side") >"$name.log" 2>&1
				echo $? >"$name.status"
				set -e
			done
		done
	done
}
