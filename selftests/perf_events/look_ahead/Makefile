# SPDX-License-Identifier: GPL-2.0
include ../lib/arch.mk

ifneq ($(LOOKS_AHEAD),)
TEST_GEN_PROGS := judge_test race_test obstacle_test breakpoint_test fault_test compat_test
endif
ifeq ($(TEST_ARCH),x86_64)
TEST_GEN_PROGS += trap_flag_test
endif

CFLAGS += -O1 -I../branch_stack
LDLIBS += -lpthread
LOCAL_HDRS += circuit_macros.S $(wildcard ../branch_stack/*.h)

include ../lib/sampler.mk

$(PROGRAMS): ../branch_stack/branches.c ../branch_stack/workload_$(TEST_ARCH).S ../lib/restore.c
$(OUTPUT)/judge_test $(OUTPUT)/race_test: race.c race_$(TEST_ARCH).S
$(OUTPUT)/judge_test $(OUTPUT)/obstacle_test $(OUTPUT)/breakpoint_test \
$(OUTPUT)/trap_flag_test: circuit.c circuits_$(TEST_ARCH).S
$(OUTPUT)/fault_test: faults_$(TEST_ARCH).S
$(OUTPUT)/race_test $(OUTPUT)/breakpoint_test: rival.c
