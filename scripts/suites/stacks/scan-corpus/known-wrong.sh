# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the suites use it
# The files in which the scanner is wrong more often than scancheck allows, each held to its number
# of wrong addresses and return addresses. docs/s390-scanner.md gives the causes. Only lower these.
known_wrong=(
	-k libc.so.6:18:7
	-k gcc-z16:4:0
)
