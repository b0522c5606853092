# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154 # scripts/lab sets the options
# The cross compiler, and the form of it that builds programs for the guest.

need_compiler() {
	if [[ $cross == "$(host_triplet)-" ]]; then
		need "${cross}gcc:gcc" /usr/include/stdio.h:libc6-dev
	elif [[ $cross == "$TRIPLET-" ]]; then
		need "${cross}gcc:gcc-${TRIPLET/_/-}" "/usr/$TRIPLET/include/stdio.h:libc6-dev-$DEBARCH-cross"
	else
		command -v "${cross}gcc" >/dev/null || die "missing: ${cross}gcc"
	fi
}

# --sysroot is not enough: Debian's cross compilers look at their own C library first.
write_compiler() {
	local root=$1 tool
	printf '#!/bin/bash\nexec %s"$@"\n' "$(printf '%q ' "${cross}gcc" --sysroot="$root" -nostdinc \
		-isystem "$("${cross}gcc" -print-file-name=include)" \
		-isystem "$("${cross}gcc" -print-file-name=include)-fixed" \
		-isystem "$root/usr/include/$TRIPLET" -isystem "$root/usr/include" \
		-B"$root/usr/lib/$TRIPLET")" >"$2/gcc"
	chmod +x "$2/gcc"
	for tool in ar as ld nm objcopy objdump readelf strip; do
		ln -s "$(command -v "$cross$tool")" "$2/$tool"
	done
}

# Prints a prefix like $cross, whose compiler uses the guest's C library. The host's may be newer.
guest_cross() {
	local root dir
	need_compiler
	root=$(sysroot)
	dir=$CACHE/compilers/$arch-$("${cross}gcc" --version | digest "$cross" "$root")
	cached "$dir" "setting up ${cross}gcc for the guest" write_compiler "$root"
	echo "$dir/"
}
