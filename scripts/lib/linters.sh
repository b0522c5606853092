# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# ruff, which Debian 12 lacks, and a sparse new enough for the kernel's headers.

fetch_linters() {
	local libs tool
	apt_open host sid
	private_apt install --download-only ruff
	private_apt download sparse
	apt_unpack "$1"
	# They need a newer C library than the host's, and so its loader too.
	libs=$1/usr/lib/$(host_triplet)
	mkdir "$1/wrappers"
	for tool in ruff sparse; do
		printf '#!/bin/sh\nexec %q --library-path %q %q "$@"\n' \
			"$libs"/ld-linux*.so.? "$libs" "$1/usr/bin/$tool" >"$1/wrappers/$tool"
		chmod +x "$1/wrappers/$tool"
	done
}

# Prints the directory that holds them.
linters() {
	cached "$CACHE/linters" "fetching ruff and sparse from Debian unstable" fetch_linters
	echo "$CACHE/linters/wrappers"
}
