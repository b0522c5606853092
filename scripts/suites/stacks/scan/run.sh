#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# shellcheck source=/dev/null
source "$KTAP_HELPERS"

ktap_print_header
kselftests perf_events/unwind_scan
check "the instruction table names every register that the CPU changes" ./opcodes
check "hostile code costs less than 500,000 instructions a sample" ./worst 500000
ktap_done
