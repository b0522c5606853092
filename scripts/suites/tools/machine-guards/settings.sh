# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=/dev/null disable=SC2034 # the lab reads the settings
# machine-check under failures, signals and bad input. None of this needs counted time.

source "$SUITE/../machine/settings.sh"
# Without norandmaps QEMU would translate each program afresh every time that it starts.
options=(--append "cpum_sf_model=on norandmaps" --timeout 1200)

prepare() {
	pack "$1" selftests
	cp "$SUITE/../machine/common.sh" "$1"
}
