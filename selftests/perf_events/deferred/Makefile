# SPDX-License-Identifier: GPL-2.0
include ../lib/arch.mk

ifneq ($(EXACT_CHAINS),)
TEST_GEN_PROGS := chain_test
endif

# No $(FRAME_CFLAGS): on s390, the walk has to read the callers' code.
CFLAGS += -O1 -fno-optimize-sibling-calls

include ../lib/sampler.mk

$(PROGRAMS): child.c ../lib/bpf_stacks.c
