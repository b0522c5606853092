# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2154 # shared with the lab
# Looking ahead takes many instructions for few traps. At 8 ns each, it could not keep up with 4 kHz.
[[ " ${LOOK_AHEAD_ARCHES[*]} " != *" $arch "* ]] || icount_shift=0
