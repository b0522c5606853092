# SPDX-License-Identifier: GPL-2.0
include ../lib/arch.mk

ifneq ($(EXACT_CHAINS),)
TEST_GEN_PROGS := calls_test signals_test bad_stack_test forged_signal_test
TEST_GEN_PROGS += $(basename $(wildcard $(TEST_ARCH)*_test.c))
endif

CFLAGS += -O1 -fno-optimize-sibling-calls $(FRAME_CFLAGS)
LDLIBS += -lpthread -ldl

include ../lib/sampler.mk

$(PROGRAMS): chain.c $(wildcard *_$(TEST_ARCH).S)
$(OUTPUT)/$(TEST_ARCH)_test: ../lib/bpf_stacks.c
