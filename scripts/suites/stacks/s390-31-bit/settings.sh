# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the lab reads the settings
# A 31-bit task computes the same while it is profiled, and gets no frame and no branch.
arches=(s390x)
versions=(6.12 6.1)
tier=all
options=(--icount)

prepare() {
	local cc=("$CC" -O1 -mbackchain -Wall -Wextra -Werror -static -nostdlib)
	"${cc[@]}" -m64 -o "$1/task64" "$SUITE/task.c"
	# QEMU 10.0 leaves a return address's mode bit in the PSW, where an interrupt turns it into
	# SIGILL, on any kernel. So each function clears the bit first.
	"${cc[@]}" -m31 -S -o - "$SUITE/task.c" | sed -E '/^(mix|handler):/a la %r14,0(%r14)' |
		"${cc[@]}" -m31 -x assembler -o "$1/task31" -
}
