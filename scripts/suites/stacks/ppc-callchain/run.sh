#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# shellcheck source=/dev/null
source "$KTAP_HELPERS"
source ./live.sh

ktap_print_header
check "transactional memory is configured in" \
	grep -x CONFIG_PPC_TRANSACTIONAL_MEM=y <(zcat /proc/config.gz)
live_tests
single_chains
ktap_done
