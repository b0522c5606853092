# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2153 # shared with the lab
# What the lab says to bad input, and what it asks of apt and QEMU. No guest runs.
arches=(host)

prepare() {
	cp "$SUITE/../lab/ends.sh" "$1"
	(arch=${ARCHES[0]} && load_arch && find_qemu && root_image >/dev/null)
}
