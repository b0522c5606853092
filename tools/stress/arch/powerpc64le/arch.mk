# SPDX-License-Identifier: GPL-2.0
SOURCES += $(EXACT_CHAINS) $(TESTS)/branch_stack/workload_ppc64.S
