# SPDX-License-Identifier: GPL-2.0
include ../lib/arch.mk

ifneq ($(EXACT_CHAINS),)
TEST_GEN_PROGS := canary_test
endif

CFLAGS += -O1 -fno-optimize-sibling-calls $(FRAME_CFLAGS)

include ../lib/sampler.mk

$(PROGRAMS): ../lib/bpf_stacks.c
