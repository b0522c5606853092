# SPDX-License-Identifier: GPL-2.0
include ../lib/arch.mk

ifneq ($(TEST_ARCH),)
TEST_GEN_PROGS := judge_test open_test record_test placement_test crossing_test allowance_test
TEST_GEN_PROGS += migration_test threads_test whole_cpu_test transparent_test hotplug_test
endif
ifneq ($(EXACT_CHAINS),)
TEST_GEN_PROGS += call_stack_test call_chain_test
endif

CFLAGS += -O1 -fno-optimize-sibling-calls $(FRAME_CFLAGS)
LDLIBS += -lpthread -ldl

include ../lib/sampler.mk

$(PROGRAMS): branches.c workload_$(TEST_ARCH).S ../lib/restore.c
$(OUTPUT)/call_chain_test $(OUTPUT)/transparent_test: uprobe.c
$(OUTPUT)/hotplug_test: ../lib/hotplug.c
