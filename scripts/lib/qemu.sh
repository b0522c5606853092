# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Which QEMU runs the guests.

declare -A QEMU_PACKAGES=(
	[10.0]="-t bookworm-backports $(echo qemu-system-{s390x,ppc,x86,arm,common,data})"
	[7.2]=$(echo qemu-system-{misc,ppc,x86,arm,common,data})
)

fetch_qemu() {
	local packages
	read -ra packages <<<"${QEMU_PACKAGES[$qemu]}"
	apt_open host bookworm bookworm-backports
	private_apt install --download-only "${packages[@]}"
	# Every library but the C library, which has to match the host's loader.
	rm "$APT"/archives/libc6_*.deb
	apt_unpack "$1"
}

# Sets the array $emulator from $qemu: a Debian version, or the user's own program.
find_qemu() {
	local dir multiarch
	if [[ ! ${QEMU_PACKAGES[$qemu]:-} ]]; then
		command -v "$qemu" >/dev/null || die "missing: $qemu"
		emulator=("$qemu")
		return
	fi
	dir=$CACHE/qemu/$qemu-$(digest "${QEMU_PACKAGES[$qemu]}" </dev/null)
	cached "$dir" "fetching QEMU $qemu" fetch_qemu
	multiarch=$(host_triplet)
	# shellcheck disable=SC2034 # the caller's
	emulator=(env "LD_LIBRARY_PATH=$dir/usr/lib/$multiarch:$dir/lib/$multiarch"
		"$dir/usr/bin/$QEMU" -L "$dir/usr/share/qemu" -L "$dir/usr/share/seabios")
}
