# SPDX-License-Identifier: GPL-2.0
ARCH ?= $(shell uname -m)

ifneq ($(filter s390%,$(ARCH)),)
TEST_GEN_PROGS := open_test chain_test diag_test
endif

CFLAGS += -O2 -idirafter $(top_srcdir)/tools/include

include ../lib/sampler.mk

$(OUTPUT)/chain_test: bpf_stacks.c model.c workload.c
$(OUTPUT)/diag_test: workload.c
