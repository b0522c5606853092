# SPDX-License-Identifier: GPL-2.0
ARCH ?= $(shell uname -m)

ifneq ($(filter s390%,$(ARCH)),)
TEST_GEN_PROGS := open_test chain_test diag_test
endif

CFLAGS += -O2 -Wall $(KHDR_INCLUDES) -idirafter $(top_srcdir)/tools/include
LOCAL_HDRS := $(wildcard *.h)

include ../../lib.mk

$(OUTPUT)/chain_test: bpf_stacks.c model.c recording.c workload.c
$(OUTPUT)/diag_test: workload.c
