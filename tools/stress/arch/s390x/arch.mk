# SPDX-License-Identifier: GPL-2.0
FLAGS += -mbackchain
SOURCES += $(EXACT_CHAINS)
SOURCES += $(addprefix $(TESTS)/,branch_stack/workload_s390.S unwind_scan/shapes.S cpum_sf/workload.c)
