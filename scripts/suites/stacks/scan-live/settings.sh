# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the lab reads the settings
# The kernel's user stacks against libdw's, on live samples of real programs.

arches=(s390x)
options=(--with "stackcheck,lua" --icount)

prepare() {
	cp "$TOP"/scripts/workloads/* "$1"
	"$CC" -O2 -Wall -Wextra -Werror -mbackchain -o "$1/mixed" "$1/mixed.c"
}
