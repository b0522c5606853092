# SPDX-License-Identifier: GPL-2.0
include ../lib/arch.mk

ifneq ($(TEST_ARCH),)
TEST_GEN_PROGS := judge_test open_test record_test call_stack_test transparent_test hotplug_test
endif

CFLAGS += -O1 -fno-optimize-sibling-calls $(FRAME_CFLAGS)
LDLIBS += -lpthread

include ../lib/sampler.mk

$(PROGRAMS): branches.c workload_$(TEST_ARCH).S ../lib/restore.c
$(OUTPUT)/hotplug_test: ../lib/hotplug.c
