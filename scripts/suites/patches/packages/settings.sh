# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2030,SC2031,SC2034,SC2154 # shared with the lab
# "lab package", as a user would go on: one guest installs the packages with dpkg, and a second
# boots that disk, with the kernel and the initramfs from its /boot, and runs machine-check.

arches=(s390x)
versions=(6.12)
tier=all
# What initramfs-tools needs, apart from udev, which install.sh has to prepare for
options=(--package "adduser,cpio,klibc-utils,kmod,linux-base,logsave")
options+=(--icount --cpus 2 --timeout 3600)

fetch_initramfs_tools() (
	apt_open "$DEBARCH" bookworm
	private_apt download udev libudev1 initramfs-tools initramfs-tools-core
	cp "$APT"/archives/*.deb "$1"
)

# install_in_guest DIR: installs DIR/debs on $lasting_root, and leaves /boot's files in DIR/boot
install_in_guest() (
	inputs=("$1"/{debs,tools} "$SUITE/install.sh") out=$1/boot icount=''
	boot bash install.sh
)

prepare() {
	local ours=(-a "$arch" -k "$version" --cross "$cross") machine=${1%/*}/machine disk
	# shellcheck disable=SC2064 # the path is wanted now
	trap "rm -rf ${machine@Q}" EXIT
	"$TOP/scripts/lab" package "${ours[@]}" --out "$machine/debs"
	"$TOP/scripts/machine/pack" "${ours[@]}" --out "$1"
	mkdir "$machine/tools"
	fetch_initramfs_tools "$machine/tools" >&2
	disk=$(root_image)
	lasting_root=$machine/root.img
	cp --sparse=always "$disk" "$lasting_root"
	install_in_guest "$machine"
	image=$(echo "$machine"/boot/vmlinu*) initrd=$(echo "$machine"/boot/initrd.img-*)
	[[ $image && $initrd ]] || die "the installation left no kernel or no initramfs in /boot"
	append+=" mitigations=auto"
}
