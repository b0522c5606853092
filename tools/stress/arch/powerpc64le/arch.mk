# SPDX-License-Identifier: GPL-2.0
SOURCES += $(TESTS)/branch_stack/workload_ppc64.S
