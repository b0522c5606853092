# SPDX-License-Identifier: GPL-2.0
include ../lib/arch.mk

ifeq ($(TEST_ARCH),s390)
TEST_GEN_PROGS := frames_test hostile_test tracers_test
endif

CFLAGS += -O2
LDLIBS += -ldl

include ../lib/sampler.mk

# The harness compares whatever types it is given.
CFLAGS += -Wno-sign-compare

$(PROGRAMS): chain.c shapes.S ../lib/restore.c
$(OUTPUT)/tracers_test: ../lib/bpf_stacks.c
