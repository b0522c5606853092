# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=/dev/null
# scan-bench, on the unpatched kernel.

source "$SUITE/../scan-bench/settings.sh"
options+=(--stock)
