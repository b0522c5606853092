# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Which QEMU runs the guests.

declare -A QEMU_PACKAGES=(
	[10.0]="-t bookworm-backports qemu-system-s390x qemu-system-ppc qemu-system-common qemu-system-data"
	[7.2]="qemu-system-misc qemu-system-ppc qemu-system-common qemu-system-data"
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
	local dir=$CACHE/qemu/$qemu multiarch
	if [[ ! ${QEMU_PACKAGES[$qemu]:-} ]]; then
		command -v "$qemu" >/dev/null || die "missing: $qemu"
		emulator=("$qemu")
		return
	fi
	cached "$dir" "fetching QEMU $qemu" fetch_qemu
	multiarch=$(host_triplet)
	# shellcheck disable=SC2034 # the caller's
	emulator=(env "LD_LIBRARY_PATH=$dir/usr/lib/$multiarch:$dir/lib/$multiarch"
		"$dir/usr/bin/$QEMU" -L "$dir/usr/share/qemu")
}
