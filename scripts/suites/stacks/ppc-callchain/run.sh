#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# shellcheck source=/dev/null
source "$KTAP_HELPERS"
source ./tests.sh

QUERY="with recursive c(x) as (select 1 union all select x + 1 from c where x < 2000)
	select sum(length(printf('%d', x))) from c"

ktap_print_header
check "transactional memory is configured in" \
	grep -x CONFIG_PPC_TRANSACTIONAL_MEM=y <(zcat /proc/config.gz)
signal_tests
exact "prologues and epilogues" exact epilogues
exact "wrappers in scv" in_the_kernel scv
exact "clock_gettime()" in_the_vdso clock_gettime
exact "a system call from the vDSO" in_the_kernel cpu-clock
exact "the vDSO with no wrapper" in_the_vdso gettimeofday
exact "a vDSO function with no frame" in_the_vdso getcpu
check "99% exact: Debian's sqlite3" judge exact sqlite3 :memory: "$QUERY"
ktap_done
