#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# shellcheck source=/dev/null
source "$KTAP_HELPERS"
source ./live.sh

ktap_print_header
check "transactional memory is configured out" \
	grep -x "# CONFIG_PPC_TRANSACTIONAL_MEM is not set" <(zcat /proc/config.gz)
live_signal_tests
single_chains
ktap_done
