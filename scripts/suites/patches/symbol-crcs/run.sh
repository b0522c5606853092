# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/guest/ktap.sh
source "$KTAP_HELPERS"
# shellcheck source=scripts/touched/touched.sh
source "$TOP/scripts/touched/touched.sh"

for arch in $(covered_arches); do
	check "$arch: no symbol's CRC differs from stock's" bash compare.sh series "$arch"
	check "$arch: a new member in a shared structure is noticed" bash compare.sh damage "$arch"
done
ktap_done
