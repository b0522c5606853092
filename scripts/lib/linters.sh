# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# ruff, which Debian 12 lacks, and a sparse new enough for the kernel's headers.

fetch_linters() {
	apt_open host sid
	private_apt install --download-only ruff
	private_apt download sparse
	apt_unpack "$1"
	wrap_programs "$1" ruff sparse
}

# Prints the directory that holds them.
linters() {
	cached "$CACHE/linters" "fetching ruff and sparse from Debian unstable" fetch_linters
	echo "$CACHE/linters/wrappers"
}
